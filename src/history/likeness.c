#include "history/likeness.h"

#include <string.h>

#include "suite/contents.h"

static gboolean same_program(const Program *base, const Program *head) {
    return g_str_equal(base->digest, head->digest);
}

gboolean likeness_of_programs(const Plan *base, const Plan *head) {
    gboolean same = base->programs->len == head->programs->len;
    for (guint i = 0; same && i < base->programs->len; i++)
        same = same_program(base->programs->pdata[i], head->programs->pdata[i]);
    return same;
}

/* Both fill buffers like `buffer`. */
static gboolean same_fill(Fill *base, Fill *head, const Buffer *buffer, gboolean same_suite) {
    if (!base || !head)
        return base == head;
    if (fill_recipe(base) || fill_recipe(head))
        return g_strcmp0(fill_recipe(base), fill_recipe(head)) == 0;
    if (same_suite)
        return TRUE;
    const void *before = fill_contents(base, NULL);
    const void *after = fill_contents(head, NULL);
    return before && after && memcmp(before, after, buffer_size(buffer)) == 0;
}

static gboolean same_buffer(const Buffer *base, const Buffer *head, gboolean same_suite) {
    return base->role == head->role && base->type == head->type && base->count == head->count &&
           same_fill(base->fill, head->fill, head, same_suite);
}

static gboolean same_number(Number base, Number head) {
    return base.is_integer == head.is_integer && (!base.is_integer || base.integer == head.integer) &&
           base.real == head.real;
}

static gboolean same_argument(const Argument *base, const Argument *head) {
    if (base->kind != head->kind)
        return FALSE;
    switch (head->kind) {
    case ARGUMENT_BUFFER:
        return base->buffer->position == head->buffer->position;
    case ARGUMENT_NUMBER:
        return same_number(base->number, head->number);
    case ARGUMENT_SCALAR:
        return base->type == head->type && same_number(base->number, head->number);
    case ARGUMENT_LOCAL:
        return base->local_size == head->local_size;
    case ARGUMENT_BYTES:
        return g_bytes_equal(base->bytes, head->bytes);
    }
    g_assert_not_reached();
}

static gboolean same_launch(const Launch *base, const Launch *head) {
    gboolean same = same_program(base->kernel.program, head->kernel.program) &&
                    g_str_equal(base->kernel.name, head->kernel.name) &&
                    base->dimensions == head->dimensions &&
                    memcmp(base->global, head->global, sizeof head->global) == 0 &&
                    memcmp(base->workgroup, head->workgroup, sizeof head->workgroup) == 0 &&
                    base->arguments->len == head->arguments->len;
    for (guint i = 0; same && i < head->arguments->len; i++)
        same = same_argument(&g_array_index(base->arguments, Argument, i),
                             &g_array_index(head->arguments, Argument, i));
    return same;
}

static gboolean same_step(const Step *base, const Step *head, gboolean same_suite) {
    if (base->timed != head->timed || !base->launch != !head->launch)
        return FALSE;
    if (head->launch)
        return same_launch(base->launch, head->launch);
    return base->buffer->position == head->buffer->position &&
           same_fill(base->fill, head->fill, head->buffer, same_suite);
}

gboolean likeness_of_plans(const Plan *base, const Plan *head, gboolean same_suite) {
    gboolean same = likeness_of_programs(base, head) && base->buffers->len == head->buffers->len &&
                    base->steps->len == head->steps->len;
    for (guint i = 0; same && i < head->buffers->len; i++)
        same = same_buffer(base->buffers->pdata[i], head->buffers->pdata[i], same_suite);
    for (guint i = 0; same && i < head->steps->len; i++)
        same = same_step(base->steps->pdata[i], head->steps->pdata[i], same_suite);
    return same;
}
