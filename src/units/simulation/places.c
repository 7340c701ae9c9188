#include "units/simulation/places.h"

#include <math.h>
#include <string.h>

static const char *space_in(const char *heading) {
    static const char *const SPACES[] = {"global", "local", "private", "constant"};
    for (size_t i = 0; i < G_N_ELEMENTS(SPACES); i++)
        if (strstr(heading, SPACES[i]))
            return SPACES[i];
    return NULL;
}

Address address_of(const SimulatedLaunch *launch, const Report *report) {
    guint64 raw = report_number_after(report, "memory address 0x", 16);
    /* To the nearest start, since an index below 0 borrows from the allocation's number. */
    Address address = {space_in(report->lines[0]), (raw + ((guint64)1 << (OFFSET_BITS - 1))) >> OFFSET_BITS,
                       0, NULL};
    address.offset = (gint64)(raw - (address.allocation << OFFSET_BITS));
    guint64 position = address.allocation - FIRST_BUFFER_ALLOCATION;
    gboolean is_shared = g_strcmp0(address.space, "global") == 0 || g_strcmp0(address.space, "constant") == 0;
    if (is_shared && position < launch->plan->buffers->len) {
        address.buffer = launch->plan->buffers->pdata[position];
        address.offset += (gint64)window_of(launch->plan, address.buffer, launch->scope).start;
    }
    return address;
}

/* The compiler calls the source input.cl, and a header by its path from the program's folder. */
static char *name_file(const Program *program, const char *file) {
    if (g_str_equal(file, "input.cl"))
        return g_strdup(program->name);
    g_autofree char *path = g_canonicalize_filename(file, program->folder);
    if (!program->headers || !g_hash_table_contains(program->headers, path))
        return g_strdup(file);
    /* The program's name starts with its folder's path from the root. */
    g_autofree char *first_part = g_strndup(program->name, strcspn(program->name, "+"));
    g_autofree char *folder = g_path_get_dirname(first_part);
    if (g_str_equal(folder, ".") || g_str_has_suffix(program->folder, folder)) {
        size_t root = strlen(program->folder) - (g_str_equal(folder, ".") ? 0 : strlen(folder));
        if (strncmp(path, program->folder, root) == 0)
            return g_strdup(path + root + (root && path[root] == '/'));
    }
    return g_steal_pointer(&path);
}

static char *name_item(const SimulatedLaunch *launch, const Actor *actor) {
    size_t id[3];
    excerpt_global_id(launch->excerpt, actor->group, actor->local, id);
    for (guint d = 0; d < 3; d++)
        id[d] += launch->step->launch->offset[d];
    guint dimensions = launch->step->launch->dimensions;
    return dimensions == 1   ? g_strdup_printf("%zu", id[0])
           : dimensions == 2 ? g_strdup_printf("(%zu, %zu)", id[0], id[1])
                             : g_strdup_printf("(%zu, %zu, %zu)", id[0], id[1], id[2]);
}

static void add_actor(Reason *reason, const char *const facts[3], const SimulatedLaunch *launch,
                      const Actor *actor) {
    g_autofree char *file = actor->line ? name_file(launch->step->launch->kernel.program, actor->file) : NULL;
    g_autofree char *item = actor->has_item ? name_item(launch, actor) : NULL;
    with_number(with_text(reason, facts[0], file), facts[1], actor->line ? (double)actor->line : NAN);
    with_text(reason, facts[2], item);
}

Reason *reason_of_report(ReasonKind kind, const SimulatedLaunch *launch, const Report *report) {
    g_autofree char *name = plan_name_launch(launch->plan, launch->step);
    Reason *reason = with_text(reason_new(kind), "launch", name);
    /* A copy has no line of its own, so the other party of its race comes first. */
    guint first = !report->actors[0].line && report->actors[1].line;
    add_actor(reason, (const char *[]){"file", "line", "item"}, launch, &report->actors[first]);
    add_actor(reason, (const char *[]){"other_file", "other_line", "other_item"}, launch,
              &report->actors[!first]);
    Address address = address_of(launch, report);
    if (!address.buffer)
        return with_text(reason, "memory", address.space);
    double index = floor((double)address.offset / (double)address.buffer->layout->size);
    return with_number(with_text(reason, "buffer", address.buffer->name), "index", index);
}
