#include "worker/check/values.h"

#include <math.h>
#include <string.h>

#include "stats/summary.h"
#include "support/random.h"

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

/* Zeros are left out: a clamp makes many of them, and they say nothing about the size of the terms. */
static double median_magnitude(Comparison *comparison) {
    if (comparison->median_magnitude >= 0)
        return comparison->median_magnitude;
    const Buffer *buffer = comparison->buffer;
    g_autofree double *magnitudes = g_new(double, buffer->count);
    size_t count = 0;
    for (size_t i = 0; i < buffer->count; i++) {
        double value = element_load(buffer->type, comparison->expected, i).real;
        if (isfinite(value) && value != 0 && (!comparison->wanted || comparison->wanted[i]))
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
    if (tolerance_is_default(allowed))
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

guint8 *values_find_wrong(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted,
                          Tolerance tolerance) {
    Comparison comparison = {buffer, found, expected, wanted, tolerance, -1};
    guint8 *wrong = g_malloc(buffer->count);
    for (size_t i = 0; i < buffer->count; i++)
        wrong[i] = (!wanted || wanted[i]) && !passes(&comparison, i, &(Tolerance){0});
    return wrong;
}

double values_drift(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted) {
    Comparison comparison = {buffer, found, expected, wanted, TOLERANCE_EXACT, -1};
    double drift = 0;
    for (size_t i = memcmp(found, expected, buffer_size(buffer)) ? 0 : buffer->count; i < buffer->count;
         i++) {
        Tolerance error = {0};
        if ((wanted && !wanted[i]) || passes(&comparison, i, &error))
            continue;
        double size = fmax(fabs(element_load(buffer->type, expected, i).real), median_magnitude(&comparison));
        drift = fmax(drift, isinf(error.abs) ? INFINITY : error.abs / size);
    }
    return drift;
}

gboolean values_are_mostly_not_finite(const Buffer *buffer, const void *values, const guint8 *wanted) {
    ptrdiff_t excess = 0;
    for (size_t i = 0; ELEMENTS[buffer->type].is_float && i < buffer->count; i++)
        if (!wanted || wanted[i])
            excess += isfinite(element_load(buffer->type, values, i).real) ? -1 : 1;
    return excess > 0;
}

static int compare_ranks(const void *a, const void *b, void *type) {
    guint64 x = rank_at(type, a, 0);
    guint64 y = rank_at(type, b, 0);
    return (x > y) - (x < y);
}

void *values_sorted(const Buffer *buffer, const void *values) {
    void *copy = g_memdup2(values, buffer_size(buffer));
    qsort_r(copy, buffer->count, ELEMENTS[buffer->type].size, compare_ranks, (void *)&ELEMENTS[buffer->type]);
    return copy;
}

/* The words are mixed apart and added up, which is several times as quick as any checksum of GLib's. */
guint64 values_hash(guint64 seed, const void *data, size_t size) {
    guint64 sum = size;
    guint64 word = 0;
    size_t whole = size / sizeof word * sizeof word;
    for (size_t i = 0; i < whole; i += sizeof word) {
        memcpy(&word, (const char *)data + i, sizeof word);
        sum += random_at(word, i);
    }
    word = 0;
    if (size > whole)
        memcpy(&word, (const char *)data + whole, size - whole);
    return random_at(seed, sum + random_at(word, whole));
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
