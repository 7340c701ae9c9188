#include "check/workload.h"

#include <math.h>
#include <string.h>

#include "suite/contents.h"
#include "support/random.h"

static guint64 hash_bytes(guint64 hash, const void *data, size_t size) {
    guint64 sum = 0;
    for (size_t i = 0; i < size; i += sizeof sum) {
        guint64 word = 0;
        memcpy(&word, (const char *)data + i, MIN(sizeof word, size - i));
        sum += random_at(word, i);
    }
    return random_at(hash, sum);
}

/* A sum, since the order of the declarations does not matter. */
static gboolean add_buffer(guint64 *sum, const Buffer *buffer, Fill *fill, GError **error) {
    const void *contents = fill ? fill_contents(fill, error) : NULL;
    if (buffer->role != ROLE_SCRATCH)
        *sum +=
            hash_bytes(random_at(buffer->type, buffer->count), contents, contents ? buffer_size(buffer) : 0);
    return contents || !fill;
}

static guint64 add_scalars(guint64 hash, const Launch *launch) {
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(launch->arguments, Argument, i);
        if (argument->kind == ARGUMENT_NUMBER || argument->kind == ARGUMENT_SCALAR)
            hash = hash_bytes(hash, &argument->number.real, sizeof argument->number.real);
        else if (argument->kind == ARGUMENT_BYTES)
            hash =
                hash_bytes(hash, g_bytes_get_data(argument->bytes, NULL), g_bytes_get_size(argument->bytes));
    }
    return hash;
}

static guint64 add_shape(guint64 hash, const Launch *launch) {
    const char *defines = launch->kernel.program->defines;
    return hash_bytes(hash_bytes(hash, launch->range, sizeof launch->range), defines, strlen(defines));
}

/* Integers exactly, and floats by their sum and magnitude, which rounding leaves nearly alone. */
static void describe_results(json_t *workload, const Snapshot *results) {
    guint64 integers = 0;
    double sum = 0;
    double magnitude = 0;
    for (guint b = 0; b < results->plan->buffers->len; b++) {
        const Buffer *buffer = results->plan->buffers->pdata[b];
        for (size_t i = 0; results->results[b] && i < buffer->count; i++) {
            Number value = element_load(buffer->type, results->results[b], i);
            if (results->wanted[b] && !results->wanted[b][i])
                continue;
            if (!ELEMENTS[buffer->type].is_float) {
                integers += random_at((guint64)value.integer, 0);
            } else if (isfinite(value.real)) {
                sum += value.real;
                magnitude += fabs(value.real);
            }
        }
    }
    json_object_set_new(workload, "integers", json_integer((gint64)integers));
    json_object_set_new(workload, "sum", json_from_number(sum));
    json_object_set_new(workload, "magnitude", json_from_number(magnitude));
}

json_t *workload_describe(const Subject *subject, const Snapshot *results, GError **error) {
    const Plan *plan = subject->values;
    guint64 buffers = 0;
    guint64 scalars = 0;
    guint64 shapes = 0;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!add_buffer(&buffers, buffer, buffer->fill, error))
            return NULL;
    }
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (step->launch) {
            scalars = add_scalars(scalars, step->launch);
            shapes = add_shape(shapes, step->launch);
        } else if (step->buffer->role == ROLE_INPUT &&
                   !add_buffer(&buffers, step->buffer, step->fill, error)) {
            return NULL;
        }
    }
    json_t *workload = json_pack("{s:I, s:I, s:I}", "buffers", (json_int_t)buffers, "scalars",
                                 (json_int_t)scalars, "shapes", (json_int_t)shapes);
    describe_results(workload, results);
    return workload;
}

static gboolean agree(const json_t *base, const json_t *head, const char *key) {
    return json_get_integer(base, key) == json_get_integer(head, key);
}

gboolean workload_identical(const json_t *base, const json_t *head) {
    return agree(base, head, "buffers") && agree(base, head, "scalars");
}

gboolean workload_changed(const json_t *base, const json_t *head) {
    if (workload_identical(base, head) && agree(base, head, "shapes"))
        return FALSE;
    const double rounding = 1e-5;
    return !agree(base, head, "buffers") || !agree(base, head, "integers") ||
           fabs(json_get_number(base, "sum") - json_get_number(head, "sum")) >
               rounding * json_get_number(base, "magnitude");
}
