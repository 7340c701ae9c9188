#include "worker/simulation/simulate.h"

#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "suite/contents.h"
#include "suite/traits.h"
#include "worker/check/pattern.h"
#include "worker/opencl/padding.h"
#include "worker/opencl/status.h"
#include "worker/simulation/feeder.h"
#include "worker/simulation/signals.h"
#include "worker/simulation/stand_ins.h"

struct Simulation {
    Subject subject;
    Scope scope;
    IdTable *table;
    Memory *table_memory;
    Resource **windows;   /* by the buffer's position */
    Resource **arguments; /* the same: the window itself, or a part that has it where it lies in the buffer */
    GPtrArray *calls;
    guint next_step;
};

static Window window(const Simulation *simulation, const Buffer *buffer) {
    return window_of(simulation->subject.plan, buffer, simulation->scope);
}

/* Oclgrind forgets which bytes of a buffer are unset unless a write covers all of it. */
static gboolean write_window(Simulation *simulation, const Buffer *buffer, const guint8 *contents,
                             GError **error) {
    return contents && resource_write(simulation->windows[buffer->position],
                                      contents + window(simulation, buffer).start, error);
}

/* Oclgrind takes memory that is mapped for reading to stay as it is, so what was unset stays unset. */
static gboolean replace_values_only(Simulation *simulation, const Buffer *buffer, const guint8 *contents,
                                    GError **error) {
    Window part = window(simulation, buffer);
    cl_command_queue queue = simulation->subject.device->queue;
    Memory *memory = simulation->windows[buffer->position]->memory;
    cl_int status = CL_SUCCESS;
    void *mapped =
        clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ, 0, part.size, 0, NULL, NULL, &status);
    if (mapped)
        status = clEnqueueUnmapMemObject(queue, memory, memcpy(mapped, contents + part.start, part.size), 0,
                                         NULL, NULL);
    return status_ok(status, "mapping a buffer", error);
}

/* The real device shows exactly where a result depends on unset global memory, so only --deep leaves that to
 * Oclgrind too. */
static gboolean fill_window(Simulation *simulation, const Buffer *buffer, GError **error) {
    if (buffer->fill)
        return write_window(simulation, buffer, fill_contents(buffer->fill, error), error);
    size_t size = window(simulation, buffer).size;
    g_autofree void *poison = simulation->scope == SCOPE_ALL ? NULL : g_malloc(size);
    if (poison)
        pattern_fill(poison, size, pattern_poison(buffer, PALETTE_NAN));
    return !poison || resource_write(simulation->windows[buffer->position], poison, error);
}

static Resource *new_window(Device *device, const Buffer *buffer, Window part, GError **error) {
    if (buffer->storage != STORAGE_IMAGE)
        return resource_new_bytes(device, STORAGE_BUFFER, part.size, error);
    Buffer top = *buffer;
    size_t *rows = &top.image.sizes[IMAGE_KINDS[top.image.kind].dimensions - 1];
    size_t kept = part.size / (buffer_size(buffer) / *rows);
    top.count = top.count / *rows * kept;
    *rows = kept;
    return resource_new(device, &top, error);
}

static gboolean allocate(Simulation *simulation, GError **error) {
    Device *device = simulation->subject.device;
    const GPtrArray *buffers = simulation->subject.plan->buffers;
    if (!(simulation->table_memory = memory_new(device, sizeof(IdTable), error)))
        return FALSE;
    for (guint i = 0; i < buffers->len; i++) {
        Window part = window(simulation, buffers->pdata[i]);
        Resource *held = simulation->windows[i] = new_window(device, buffers->pdata[i], part, error);
        /* Oclgrind lets a sub-buffer's origin wrap around, which puts its start before its parent's. */
        simulation->arguments[i] =
            held && part.start ? resource_part(held, -part.start, part.start + part.size, error) : held;
        if (!simulation->arguments[i] || !fill_window(simulation, buffers->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean asks_for_version_2(const Plan *plan) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (strstr(((const Program *)plan->programs->pdata[i])->options, "-cl-std=CL2"))
            return TRUE;
    return FALSE;
}

/* The optimiser removes faulty loads, and emits instructions that Oclgrind does not know. A fused
 * multiply-add would spread one unset lane over a whole vector. */
static GPtrArray *build_as(const Simulation *simulation, const SimulationOrder *order, const char *version,
                           GError **error) {
    g_autofree char *options =
        g_strconcat("-cl-opt-disable -ffp-contract=off -w ", version,
                    order->sets_variables ? " -ftrivial-auto-var-init=pattern" : "", NULL);
    g_autofree char *appendix = stand_ins_source(order->scope);
    GPtrArray *calls = subject_calls(
        &simulation->subject,
        &(Variant){.options = options, .prelude = order->macros, .appendix = appendix, .from_stash = TRUE},
        error);
    for (guint i = 0; calls && i < calls->len; i++)
        if (calls->pdata[i])
            build_stash_any(((Call *)calls->pdata[i])->build);
    return calls;
}

/* Oclgrind 21.10 compiles nothing as OpenCL C 3.0, and runs 1.2 better than 2.0. */
static GPtrArray *build(const Simulation *simulation, const SimulationOrder *order, GError **error) {
    GPtrArray *calls = asks_for_version_2(simulation->subject.plan)
                           ? NULL
                           : build_as(simulation, order, "-cl-std=CL1.2", NULL);
    return calls ? calls : build_as(simulation, order, "-cl-std=CL2.0", error);
}

Simulation *simulation_new(const Subject *subject, const SimulationOrder *order, GError **error) {
    /* Oclgrind reads these for each new context, in which it also numbers allocations afresh. */
    g_setenv("OCLGRIND_DATA_RACES", order->finds_races ? "1" : "0", TRUE);
    /* With one thread the first report is always the same one. */
    if (order->scope == SCOPE_ALL)
        g_unsetenv("OCLGRIND_NUM_THREADS");
    else
        g_setenv("OCLGRIND_NUM_THREADS", "1", TRUE);
    g_setenv("OCLGRIND_INST_COUNTS", order->watches_shuffles ? "1" : "0", TRUE);
    g_setenv("OCLGRIND_UNINITIALIZED", order->tracks_values ? "1" : "0", TRUE);
    Device *device = device_open(subject->device->id, "simulator", error);
    if (!device)
        return NULL;
    Simulation *simulation = g_new0(Simulation, 1);
    simulation->subject = *subject;
    simulation->subject.device = device;
    simulation->scope = order->scope;
    simulation->table = g_new0(IdTable, 1);
    simulation->windows = g_new0(Resource *, subject->plan->buffers->len);
    simulation->arguments = g_new0(Resource *, subject->plan->buffers->len);
    if (!subject_fits(&simulation->subject, error) || !allocate(simulation, error) ||
        !(simulation->calls = build(simulation, order, error)))
        g_clear_pointer(&simulation, simulation_free);
    return simulation;
}

void simulation_free(Simulation *simulation) {
    g_clear_pointer(&simulation->calls, g_ptr_array_unref);
    for (guint i = 0; i < simulation->subject.plan->buffers->len; i++) {
        if (simulation->arguments[i] != simulation->windows[i])
            resource_free(simulation->arguments[i]);
        resource_free(simulation->windows[i]);
    }
    memory_free(simulation->table_memory);
    device_close(simulation->subject.device);
    g_free((void *)simulation->arguments);
    g_free((void *)simulation->windows);
    g_free(simulation->table);
    g_free(simulation);
}

/* Oclgrind refuses a kernel that can reach a function with no body, so each word that may make results vary
 * is turned into a call of one. */
gboolean simulation_rules_out_variation(const Subject *subject, const char *macros) {
    g_auto(GStrv) words = plan_varying_words(subject->plan);
    g_autoptr(GString) prelude = g_string_new(macros);
    g_string_append(prelude, "int clgauge_varies(void);\n");
    for (char **word = words; words && *word; word++)
        g_string_append_printf(prelude, "#undef %s\n#define %s(...) clgauge_varies()\n", *word, *word);
    g_autoptr(GPtrArray) calls =
        words ? subject_calls(
                    subject,
                    &(Variant){.options = "-cl-opt-disable -w -cl-std=CL1.2", .prelude = prelude->str}, NULL)
              : NULL;
    return calls != NULL;
}

static gboolean catch_up(Simulation *simulation, const SimulationOrder *order, GError **error) {
    const Plan *plan = simulation->subject.plan;
    for (; simulation->next_step < order->step; simulation->next_step++) {
        const Step *step = plan->steps->pdata[simulation->next_step];
        if (!step->launch && !write_window(simulation, step->buffer, fill_contents(step->fill, error), error))
            return FALSE;
    }
    for (guint i = 0; order->is_fed && i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autoptr(GBytes) fed = feeder_take(plan, buffer);
        gboolean stays_unset =
            (order->unset_buffers & buffer_bit(buffer)) && buffer->storage != STORAGE_IMAGE;
        if (fed && !(stays_unset ? replace_values_only : write_window)(simulation, buffer,
                                                                       g_bytes_get_data(fed, NULL), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run_excerpt(Simulation *simulation, const SimulationOrder *order, Answer *answer,
                            GError **error) {
    Device *device = simulation->subject.device;
    const Step *step = simulation->subject.plan->steps->pdata[order->step];
    Call call = *(const Call *)simulation->calls->pdata[order->step];
    g_auto(Excerpt) excerpt = excerpt_of(step->launch, order->scope);
    Launch part = stand_ins_arrange(step->launch, &excerpt, simulation->table);
    call.launch = &part;
    if (!memory_write(device, simulation->table_memory, 0, sizeof(IdTable), simulation->table, error) ||
        !call_bind(&call, simulation->arguments, error))
        return FALSE;
    signals_begin_launch(order->seconds);
    gboolean ran = subject_launch(&simulation->subject, step, &call, &(double){0}, error);
    signals_end_launch();
    guint64 saw_fence = 0;
    ran = ran && memory_read(device, simulation->table_memory, 0, sizeof saw_fence, &saw_fence, error);
    answer->simulated.saw_fence = saw_fence != 0;
    return ran;
}

/* Oclgrind prints its counts of instructions to standard output. */
static gboolean run_watching_shuffles(Simulation *simulation, const SimulationOrder *order, Answer *answer,
                                      GError **error) {
    int usual = dup(STDOUT_FILENO);
    int counts = memfd_create("counts", 0);
    dup2(counts, STDOUT_FILENO);
    gboolean ran = run_excerpt(simulation, order, answer, error);
    dup2(usual, STDOUT_FILENO);
    g_autoptr(GMappedFile) text = g_mapped_file_new_from_fd(counts, FALSE, NULL);
    answer->simulated.saw_shuffle = text && g_mapped_file_get_length(text) &&
                                    g_strstr_len(g_mapped_file_get_contents(text),
                                                 (gssize)g_mapped_file_get_length(text), "shufflevector");
    close(counts);
    close(usual);
    return ran;
}

/* Padding, and numbers for which expect() gives nil, may hold anything. */
static gboolean add_result(const Simulation *simulation, const Call *call, guint index, GChecksum *checksum,
                           GError **error) {
    const Buffer *buffer = launch_argument(call->launch, index)->buffer;
    const Expected *expected = buffer->expect ? oracle_expected(buffer->expect, error) : &(Expected){0};
    size_t size = buffer_size(buffer);
    g_autofree guint8 *contents = g_malloc(size);
    if (!expected || !resource_read(simulation->windows[buffer->position], contents, error))
        return FALSE;
    layout_blank_padding(buffer->layout, contents, size);
    gboolean may_hide_structs = buffer->layout->kind == LAYOUT_SCALAR && buffer->storage != STORAGE_IMAGE;
    g_autoptr(GBytes) padding = may_hide_structs ? padding_of_parameter(call, index) : g_bytes_new(NULL, 0);
    size_t period = 0;
    const guint8 *used = g_bytes_get_data(padding, &period);
    for (size_t at = 0; period && at < size; at++)
        contents[at] = used[at % period] ? contents[at] : 0;
    for (size_t i = 0; expected->specified && i < buffer->count; i++) {
        Place place = layout_place(buffer->layout, i);
        if (!expected->specified[i])
            memset(contents + place.offset, 0, ELEMENTS[place.type].size);
    }
    g_checksum_update(checksum, contents, (gssize)size);
    return TRUE;
}

static char *digest_results(const Simulation *simulation, const Call *call, GError **error) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (guint i = 0; i < call->launch->arguments->len; i++) {
        const Buffer *buffer = launch_argument(call->launch, i)->buffer;
        if (buffer && is_result(buffer) && !add_result(simulation, call, i, checksum, error))
            return NULL;
    }
    return g_strdup(g_checksum_get_string(checksum));
}

gboolean simulation_launch(Simulation *simulation, const SimulationOrder *order, Answer *answer,
                           GError **error) {
    clock_t start = clock();
    gboolean ran =
        catch_up(simulation, order, error) &&
        (order->watches_shuffles ? run_watching_shuffles : run_excerpt)(simulation, order, answer, error);
    answer->simulated.seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    return ran && (!order->wants_results || (answer->simulated.results = digest_results(
                                                 simulation, simulation->calls->pdata[order->step], error)));
}
