#include "worker/check/values.h"

#include <math.h>
#include <string.h>

#include "stats/summary.h"

const Tolerance TOLERANCE_EXACT = {NAN, NAN, 0};
const Tolerance TOLERANCE_DEFAULT = {NAN, NAN, NAN};

/* Stretches of this many elements are passed over at once where their bytes are equal. */
enum { STRETCH = 512 };

static guint64 bits_at(const void *elements, size_t size, size_t index) {
    switch (size) {
    case 1:
        return ((const guint8 *)elements)[index];
    case 2:
        return ((const guint16 *)elements)[index];
    case 4:
        return ((const guint32 *)elements)[index];
    default:
        return ((const guint64 *)elements)[index];
    }
}

/* The element's place among all values of its type, so that neighbours differ by one. */
static guint64 rank_at(const ElementInfo *type, const void *elements, size_t index) {
    guint64 bits = bits_at(elements, type->size, index);
    guint64 sign = (guint64)1 << (8 * type->size - 1);
    if (type->is_float)
        return bits & sign ? sign - (bits ^ sign) : sign + bits;
    return type->is_signed ? bits ^ sign : bits;
}

typedef struct {
    const Buffer *buffer;
    const void *found, *expected;
    const guint8 *wanted;
    Tolerance tolerance;
    double median_magnitude; /* negative until it is needed */
} Comparison;

static double median_magnitude(Comparison *comparison) {
    if (comparison->median_magnitude >= 0)
        return comparison->median_magnitude;
    const Buffer *buffer = comparison->buffer;
    g_autofree double *magnitudes = g_new(double, buffer->count);
    size_t count = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        double value = element_load(buffer->type, comparison->expected, i).real;
        if (isfinite(value) && (!comparison->wanted || comparison->wanted[i]))
            magnitudes[count++] = fabs(value);
    }
    comparison->median_magnitude = count ? select_median(magnitudes, count) : 0;
    return comparison->median_magnitude;
}

static gboolean within_default(Comparison *comparison, double error, double expected) {
    ElementType type = comparison->buffer->type;
    double allowed = (type == ELEMENT_FLOAT16 ? 4 : 64) * ELEMENTS[type].epsilon;
    return ELEMENTS[type].is_float &&
           (error <= allowed * fabs(expected) || error <= allowed * median_magnitude(comparison));
}

/* Whether the element passes. `error` says how far off it is, and is left alone for a match. */
static gboolean passes(Comparison *comparison, size_t index, Tolerance *error) {
    ElementType type = comparison->buffer->type;
    guint64 a = rank_at(&ELEMENTS[type], comparison->found, index);
    guint64 b = rank_at(&ELEMENTS[type], comparison->expected, index);
    if (a == b)
        return TRUE;
    double found = element_load(type, comparison->found, index).real;
    double expected = element_load(type, comparison->expected, index).real;
    if (isnan(found) && isnan(expected))
        return TRUE;
    if (!isfinite(found) || !isfinite(expected)) {
        *error = (Tolerance){INFINITY, INFINITY, INFINITY};
        return FALSE;
    }
    error->ulp = (double)(MAX(a, b) - MIN(a, b));
    error->abs = ELEMENTS[type].is_float ? fabs(found - expected) : error->ulp;
    error->rel = error->abs / fabs(expected);
    Tolerance allowed = comparison->tolerance;
    if (isnan(allowed.ulp) && isnan(allowed.rel) && isnan(allowed.abs))
        return within_default(comparison, error->abs, expected);
    return error->ulp <= allowed.ulp || error->rel <= allowed.rel || error->abs <= allowed.abs;
}

static void count_element(Mismatch *mismatch, size_t index) {
    if (mismatch->count++ == 0)
        mismatch->first = index;
    mismatch->last = index;
}

Mismatch values_compare(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted,
                        Tolerance tolerance) {
    Comparison comparison = {buffer, found, expected, wanted, tolerance, -1};
    Mismatch mismatch = {0};
    size_t size = ELEMENTS[buffer->type].size;
    for (size_t start = 0; start < buffer->count; start += STRETCH) {
        size_t end = MIN(start + STRETCH, buffer->count);
        if (memcmp((const char *)found + start * size, (const char *)expected + start * size,
                   (end - start) * size) == 0)
            continue;
        for (size_t i = start; i < end; i++) {
            Tolerance error = {0};
            if ((!wanted || wanted[i]) && !passes(&comparison, i, &error)) {
                count_element(&mismatch, i);
                mismatch.worst_rel = MAX(mismatch.worst_rel, error.rel);
            }
            Tolerance *needed = &mismatch.needed;
            *needed = (Tolerance){MAX(needed->ulp, error.ulp), MAX(needed->rel, error.rel),
                                  MAX(needed->abs, error.abs)};
        }
    }
    return mismatch;
}

Mismatch values_compare_bits(const Buffer *buffer, const void *found, const void *expected) {
    Mismatch mismatch = {0};
    size_t size = ELEMENTS[buffer->type].size;
    if (memcmp(found, expected, buffer_size(buffer)) == 0)
        return mismatch;
    for (size_t i = 0; i < buffer->count; i++)
        if (bits_at(found, size, i) != bits_at(expected, size, i))
            count_element(&mismatch, i);
    return mismatch;
}

Mismatch values_find_unwritten(const Buffer *buffer, const void *const results[2], const guint64 poisons[2],
                               guint8 **wanted) {
    Mismatch unwritten = {0};
    /* The poisons differ in every element, so equal results hold none. */
    if (memcmp(results[0], results[1], buffer_size(buffer)) == 0)
        return unwritten;
    size_t size = ELEMENTS[buffer->type].size;
    guint64 element = G_MAXUINT64 >> (64 - 8 * size);
    for (size_t i = 0; i < buffer->count; i++) {
        if (bits_at(results[0], size, i) != (poisons[0] & element) ||
            bits_at(results[1], size, i) != (poisons[1] & element) || (*wanted && !(*wanted)[i]))
            continue;
        if (!*wanted)
            *wanted = memset(g_malloc(buffer->count), 1, buffer->count);
        (*wanted)[i] = 0;
        count_element(&unwritten, i);
    }
    return unwritten;
}
