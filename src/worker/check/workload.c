#include "worker/check/workload.h"

#include <math.h>
#include <string.h>

#include "suite/contents.h"
#include "support/random.h"

static const double ROUNDING = 5e-6;

static guint64 hash_bytes(guint64 hash, const void *data, size_t size) {
    guint64 sum = 0;
    for (size_t i = 0; i < size; i += sizeof sum) {
        guint64 word = 0;
        memcpy(&word, (const char *)data + i, MIN(sizeof word, size - i));
        sum += random_at(word, i);
    }
    return random_at(hash, sum);
}

static gboolean add_input(json_t *inputs, const Buffer *buffer, Fill *fill, GError **error) {
    const void *contents = fill_contents(fill, error);
    if (contents)
        json_array_append_new(inputs, json_integer((gint64)hash_bytes(random_at(buffer->type, buffer->count),
                                                                      contents, buffer_size(buffer))));
    return contents != NULL;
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

/* No sum depends on the order of buffers or of elements, which atomics may change from run to run. */
typedef struct {
    guint64 sizes, integers;
    double floats, slack; /* their sum, and how far rounding may move it */
    size_t touched;       /* elements that were changed in place */
} Totals;

static void add_result(Totals *totals, const Snapshot *results, const Buffer *buffer, const char *initial) {
    const char *result = results->results[buffer->position];
    const guint8 *wanted = results->wanted[buffer->position];
    size_t size = ELEMENTS[buffer->type].size;
    totals->sizes += random_at(buffer->type, buffer->count);
    for (size_t i = 0; i < buffer->count; i++) {
        if (wanted && !wanted[i])
            continue;
        Number value = element_load(buffer->type, result, i);
        totals->touched += initial && memcmp(initial + i * size, result + i * size, size) != 0;
        if (!ELEMENTS[buffer->type].is_float) {
            totals->integers += random_at((guint64)value.integer, 0);
        } else if (isfinite(value.real)) {
            totals->floats += value.real;
            totals->slack +=
                fmax(fmax(buffer->tolerance.rel, ROUNDING) * fabs(value.real), buffer->tolerance.abs);
        }
    }
}

json_t *workload_describe(const Subject *subject, const Snapshot *results, GError **error) {
    const Plan *plan = subject->values;
    g_autoptr(json_t) inputs = json_array();
    Totals totals = {0};
    guint64 scalars = 0;
    guint64 shapes = 0;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->fill && !add_input(inputs, buffer, buffer->fill, error))
            return NULL;
        if (is_result(buffer))
            add_result(&totals, results, buffer, buffer->fill ? fill_contents(buffer->fill, NULL) : NULL);
    }
    for (guint i = 0; i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        if (step->launch) {
            scalars = add_scalars(scalars, step->launch);
            shapes = add_shape(shapes, step->launch);
        } else if (step->buffer->role == ROLE_INPUT && !add_input(inputs, step->buffer, step->fill, error)) {
            return NULL;
        }
    }
    return json_pack("{s:O, s:I, s:I, s:I, s:I, s:I, s:o, s:o}", "inputs", inputs, "scalars",
                     (json_int_t)scalars, "shapes", (json_int_t)shapes, "sizes", (json_int_t)totals.sizes,
                     "integers", (json_int_t)totals.integers, "touched", (json_int_t)totals.touched, "floats",
                     json_from_number(totals.floats), "slack", json_from_number(totals.slack));
}
