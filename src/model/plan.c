#include "model/plan.h"

#include <string.h>

void *buffer_copy(const Buffer *buffer, const void *contents) {
    return memcpy(g_malloc(buffer_size(buffer) + 1), contents, buffer_size(buffer));
}

gboolean buffers_are_alike(const Buffer *a, const Buffer *b) {
    return a->layout->signature == b->layout->signature && a->count == b->count;
}

char *plan_name_launch(const Plan *plan, const Step *step) {
    guint number = 0;
    guint count = 0;
    for (guint i = 0; i < plan->steps->len; i++) {
        count += ((const Step *)plan->steps->pdata[i])->launch != NULL;
        if (plan->steps->pdata[i] == step)
            number = count;
    }
    const char *kernel = step->launch->kernel.name;
    return count == 1 ? g_strdup_printf("the launch of %s (%s)", kernel, step->location)
                      : g_strdup_printf("launch %u of %u (%s, %s)", number, count, kernel, step->location);
}

static gboolean same_program(gconstpointer a, gconstpointer b) {
    return g_str_equal(((const Program *)a)->digest, ((const Program *)b)->digest);
}

gboolean plan_gather_programs(const Plan *plan, GPtrArray *programs) {
    guint known = programs->len;
    for (guint i = 0; i < plan->programs->len; i++)
        if (!g_ptr_array_find_with_equal_func(programs, plan->programs->pdata[i], same_program, NULL))
            g_ptr_array_add(programs, plan->programs->pdata[i]);
    return programs->len > known;
}

gboolean plan_has_source(const Plan *plan) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (((const Program *)plan->programs->pdata[i])->il)
            return FALSE;
    return TRUE;
}

const Buffer **plan_match_buffers(const Plan *base, const Plan *head) {
    const Buffer **matches = g_new0(const Buffer *, base->buffers->len + 1);
    g_autofree gboolean *is_taken = g_new0(gboolean, head->buffers->len);
    for (int by_name = TRUE; by_name >= FALSE; by_name--) {
        for (guint b = 0; b < base->buffers->len; b++) {
            const Buffer *sought = base->buffers->pdata[b];
            for (guint h = 0; !matches[b] && h < head->buffers->len; h++) {
                const Buffer *found = head->buffers->pdata[h];
                if (is_taken[h] || !buffers_are_alike(found, sought) ||
                    !(by_name ? g_str_equal(found->name, sought->name) : found->role == sought->role))
                    continue;
                matches[b] = found;
                is_taken[h] = TRUE;
            }
        }
    }
    return matches;
}

gboolean step_takes(const Step *step, const Buffer *buffer) {
    for (guint i = 0; step->launch && i < step->launch->arguments->len; i++)
        if (launch_argument(step->launch, i)->buffer == buffer)
            return TRUE;
    return FALSE;
}

char *plan_name_kernels(const Plan *plan) {
    GString *names = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->steps->len; i++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[i])->launch;
        char *name = launch ? g_strdup_printf("\n%s %s %zu %zu %zu", launch->kernel.program->digest,
                                              launch->kernel.name, launch->workgroup[0], launch->workgroup[1],
                                              launch->workgroup[2])
                            : NULL;
        if (name && g_hash_table_add(seen, name))
            g_string_append(names, name);
    }
    return g_string_free(names, FALSE);
}

gboolean plan_has_storage(const Plan *plan, Storage storage) {
    for (guint i = 0; i < plan->buffers->len; i++)
        if (((const Buffer *)plan->buffers->pdata[i])->storage == storage)
            return TRUE;
    return FALSE;
}
