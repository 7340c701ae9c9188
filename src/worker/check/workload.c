#include "worker/check/workload.h"

#include "suite/contents.h"
#include "worker/check/values.h"

/* The order of inputs and of arguments says nothing about the work, so both are kept as sets of hashes. */
typedef struct {
    GHashTable *inputs, *scalars;
    double input_bytes, result_bytes, work_items;
    guint untimed_launches;
} Workload;

static void workload_clear(Workload *workload) {
    g_hash_table_unref(workload->inputs);
    g_hash_table_unref(workload->scalars);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Workload, workload_clear)

static Workload workload_new(void) {
    return (Workload){.inputs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                      .scalars = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
}

static void add_hash(GHashTable *set, guint64 seed, const void *data, size_t size) {
    g_hash_table_add(set, g_memdup2(&(guint64){values_hash(seed, data, size)}, sizeof(guint64)));
}

static gboolean add_input(Workload *workload, const Buffer *buffer, Fill *fill, GError **error) {
    const void *contents = fill_contents(fill, error);
    if (contents)
        add_hash(workload->inputs, buffer->layout->signature, contents, buffer_size(buffer));
    workload->input_bytes += (double)buffer_size(buffer);
    return contents != NULL;
}

static void add_launch(Workload *workload, const Step *step) {
    workload->untimed_launches += !step->timed;
    workload->work_items = MAX(workload->work_items, (double)launch_items(step->launch));
    const size_t *offset = step->launch->offset;
    if (offset[0] || offset[1] || offset[2])
        add_hash(workload->scalars, G_MAXUINT, offset, sizeof step->launch->offset);
    for (guint i = 0; i < step->launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(step->launch->arguments, Argument, i);
        if (argument->kind == ARGUMENT_NUMBER || argument->kind == ARGUMENT_SCALAR)
            add_hash(workload->scalars, i, &argument->number.real, sizeof argument->number.real);
        else if (argument->kind == ARGUMENT_BYTES)
            add_hash(workload->scalars, i, g_bytes_get_data(argument->bytes, NULL),
                     g_bytes_get_size(argument->bytes));
        else if (argument->kind == ARGUMENT_SAMPLER)
            add_hash(workload->scalars, i, &argument->sampling, sizeof argument->sampling);
        else if (argument->is_slice)
            add_hash(workload->scalars, i, &argument->slice, sizeof argument->slice);
    }
}

static gboolean describe(const Plan *plan, Workload *workload, GError **error) {
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        workload->result_bytes += is_result(buffer) ? (double)buffer_size(buffer) : 0;
        if (buffer->storage == STORAGE_IMAGE)
            add_hash(workload->scalars, buffer->image.order * 2 + (guint)buffer->image.is_normalized,
                     buffer->image.sizes, sizeof buffer->image.sizes);
        if (buffer->fill && !add_input(workload, buffer, buffer->fill, error))
            return FALSE;
    }
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (step->launch)
            add_launch(workload, step);
        else if (step->buffer->role == ROLE_INPUT && !add_input(workload, step->buffer, step->fill, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean is_missing_from(gpointer hash, G_GNUC_UNUSED gpointer value, gpointer set) {
    return !g_hash_table_contains(set, hash);
}

static gboolean has_more(GHashTable *set, GHashTable *other) {
    return g_hash_table_find(set, is_missing_from, other) != NULL;
}

gboolean workload_compare(const Plan *base, const Plan *head, WorkloadChange *change, GError **error) {
    g_auto(Workload) before = workload_new();
    g_auto(Workload) after = workload_new();
    if (!describe(base, &before, error) || !describe(head, &after, error))
        return FALSE;
    gboolean lost_inputs = has_more(before.inputs, after.inputs);
    gboolean gained_inputs = has_more(after.inputs, before.inputs);
    /* A kernel with no input has its size in its range and its results. */
    gboolean makes_more = after.work_items > before.work_items && after.result_bytes > before.result_bytes;
    *change = (WorkloadChange){
        .has_other_inputs = lost_inputs && gained_inputs,
        .has_other_settings = lost_inputs || gained_inputs || has_more(before.scalars, after.scalars) ||
                              has_more(after.scalars, before.scalars),
        .has_other_range = after.work_items != before.work_items,
        .times_less = after.untimed_launches > before.untimed_launches,
        .is_larger = after.input_bytes > before.input_bytes || (!after.input_bytes && makes_more) ||
                     (head->bytes > base->bytes && base->bytes > 0) ||
                     (head->flops > base->flops && base->flops > 0)};
    return TRUE;
}
