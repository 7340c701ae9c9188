#include "worker/check/values.h"

#include <math.h>
#include <string.h>

#include "stats/summary.h"
#include "support/random.h"

const Tolerance TOLERANCE_EXACT = {NAN, NAN, 0};
const Tolerance TOLERANCE_DEFAULT = {NAN, NAN, NAN};

/* Stretches of this many elements are passed over at once where their bytes are equal. */
enum { STRETCH = 512 };

static guint64 bits_at(Place place, const void *elements) {
    return element_load_bits(ELEMENTS[place.type].size, (const char *)elements + place.offset, 0);
}

static double real_at(Place place, const void *elements) {
    return element_load(place.type, (const char *)elements + place.offset, 0).real;
}

/* The number's rank among all values of its type, so that neighbours differ by one. */
static guint64 rank_at(Place place, const void *elements) {
    const ElementInfo *type = &ELEMENTS[place.type];
    guint64 bits = bits_at(place, elements);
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
    gboolean has_floats;
    double *medians; /* by column; NULL, or negative, until it is needed */
} Comparison;

static Comparison comparison_of(const Buffer *buffer, const void *found, const void *expected,
                                const guint8 *wanted, Tolerance tolerance) {
    return (Comparison){buffer, found, expected, wanted, tolerance, layout_has_floats(buffer->layout), NULL};
}

static void comparison_clear(Comparison *comparison) {
    g_free(comparison->medians);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

/* Zeros are left out: a clamp makes many of them, and they say nothing about the size of the terms. */
static double find_median_magnitude(const Comparison *comparison, guint column) {
    const Layout *layout = comparison->buffer->layout;
    g_autofree double *magnitudes = g_new(double, comparison->buffer->count);
    size_t count = 0;
    for (size_t n = 0; n < layout->count; n++) {
        Place place = layout->places[n];
        for (size_t i = n; place.column == column && i < comparison->buffer->count;
             i += layout->count, place.offset += layout->size) {
            double value = real_at(place, comparison->expected);
            if (isfinite(value) && value != 0 && (!comparison->wanted || comparison->wanted[i]))
                magnitudes[count++] = fabs(value);
        }
    }
    return count ? select_median(magnitudes, count) : 0;
}

static double median_magnitude(Comparison *comparison, guint column) {
    guint count = comparison->buffer->layout->column_count;
    if (!comparison->medians) {
        comparison->medians = g_new(double, count);
        for (guint i = 0; i < count; i++)
            comparison->medians[i] = -1;
    }
    if (comparison->medians[column] < 0)
        comparison->medians[column] = find_median_magnitude(comparison, column);
    return comparison->medians[column];
}

/* OpenCL lets a device round to either neighbour when it writes a normalized channel. */
static gboolean within_default(Comparison *comparison, Place place, double error, double expected) {
    if (!ELEMENTS[place.type].is_float)
        return comparison->buffer->image.is_normalized && error <= 1;
    double allowed = (place.type == ELEMENT_FLOAT16 ? 4 : 64) * ELEMENTS[place.type].epsilon;
    return error <= allowed * fabs(expected) || error <= allowed * median_magnitude(comparison, place.column);
}

/* Whether the number passes. `error` says how far off it is, and is left alone for a match. */
static gboolean passes(Comparison *comparison, size_t index, Tolerance *error) {
    Place place = layout_place(comparison->buffer->layout, index);
    guint64 a = rank_at(place, comparison->found);
    guint64 b = rank_at(place, comparison->expected);
    if (a == b)
        return TRUE;
    double found = real_at(place, comparison->found);
    double expected = real_at(place, comparison->expected);
    if (isnan(found) && isnan(expected))
        return TRUE;
    if (!isfinite(found) || !isfinite(expected)) {
        *error = (Tolerance){INFINITY, INFINITY, INFINITY};
        return FALSE;
    }
    error->ulp = (double)(MAX(a, b) - MIN(a, b));
    error->abs = ELEMENTS[place.type].is_float ? fabs(found - expected) : error->ulp;
    error->rel = error->abs / fabs(expected);
    Tolerance allowed = comparison->tolerance;
    if (tolerance_is_default(allowed))
        return within_default(comparison, place, error->abs, expected);
    /* A tolerance for a struct is meant for its floats, and must not excuse a wrong tag or count. */
    if (!ELEMENTS[place.type].is_float && comparison->has_floats)
        return FALSE;
    return error->ulp <= allowed.ulp || error->rel <= allowed.rel || error->abs <= allowed.abs;
}

static void count_number(Mismatch *mismatch, const Layout *layout, size_t index) {
    if (mismatch->count == 0)
        mismatch->first = index;
    mismatch->count +=
        mismatch->count == 0 || layout->count == 1 || index / layout->count != mismatch->last / layout->count;
    mismatch->last = index;
}

Mismatch values_compare(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted,
                        Tolerance tolerance) {
    g_auto(Comparison) comparison = comparison_of(buffer, found, expected, wanted, tolerance);
    Mismatch mismatch = {0};
    size_t size = buffer->layout->size;
    size_t elements = buffer_elements(buffer);
    for (size_t start = 0; start < elements; start += STRETCH) {
        size_t end = MIN(start + STRETCH, elements);
        if (memcmp((const char *)found + start * size, (const char *)expected + start * size,
                   (end - start) * size) == 0)
            continue;
        for (size_t i = start * buffer->layout->count; i < end * buffer->layout->count; i++) {
            Tolerance error = {0};
            if ((!wanted || wanted[i]) && !passes(&comparison, i, &error)) {
                count_number(&mismatch, buffer->layout, i);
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
    g_auto(Comparison) comparison = comparison_of(buffer, found, expected, wanted, tolerance);
    guint8 *wrong = g_malloc(buffer->count);
    for (size_t i = 0; i < buffer->count; i++)
        wrong[i] = (!wanted || wanted[i]) && !passes(&comparison, i, &(Tolerance){0});
    return wrong;
}

double values_drift(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted) {
    g_auto(Comparison) comparison = comparison_of(buffer, found, expected, wanted, TOLERANCE_EXACT);
    double drift = 0;
    for (size_t i = memcmp(found, expected, buffer_size(buffer)) ? 0 : buffer->count; i < buffer->count;
         i++) {
        Tolerance error = {0};
        if ((wanted && !wanted[i]) || passes(&comparison, i, &error))
            continue;
        Place place = layout_place(buffer->layout, i);
        double size = fmax(fabs(real_at(place, expected)), median_magnitude(&comparison, place.column));
        drift = fmax(drift, isinf(error.abs) ? INFINITY : error.abs / size);
    }
    return drift;
}

gboolean values_are_mostly_not_finite(const Buffer *buffer, const void *values, const guint8 *wanted) {
    ptrdiff_t excess = 0;
    for (size_t i = layout_has_floats(buffer->layout) ? 0 : buffer->count; i < buffer->count; i++) {
        Place place = layout_place(buffer->layout, i);
        if (ELEMENTS[place.type].is_float && (!wanted || wanted[i]))
            excess += isfinite(real_at(place, values)) ? -1 : 1;
    }
    return excess > 0;
}

static int compare_ranks(const void *a, const void *b, void *data) {
    const Layout *layout = data;
    for (const Place *place = layout->places; place < layout->places + layout->count; place++)
        if (rank_at(*place, a) != rank_at(*place, b))
            return rank_at(*place, a) > rank_at(*place, b) ? 1 : -1;
    return 0;
}

void *values_sorted(const Buffer *buffer, const void *values) {
    void *copy = buffer_copy(buffer, values);
    qsort_r(copy, buffer_elements(buffer), buffer->layout->size, compare_ranks, (void *)buffer->layout);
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
    if (memcmp(found, expected, buffer_size(buffer)) == 0)
        return mismatch;
    for (size_t i = 0; i < buffer->count; i++) {
        Place place = layout_place(buffer->layout, i);
        if (bits_at(place, found) != bits_at(place, expected))
            count_number(&mismatch, buffer->layout, i);
    }
    return mismatch;
}

Mismatch values_find_unwritten(const Buffer *buffer, const void *const results[2], const guint64 poisons[2],
                               guint8 **wanted) {
    Mismatch unwritten = {0};
    /* The poisons differ in every element, so equal results hold none. */
    if (memcmp(results[0], results[1], buffer_size(buffer)) == 0)
        return unwritten;
    for (size_t i = 0; i < buffer->count; i++) {
        Place place = layout_place(buffer->layout, i);
        guint64 mask = G_MAXUINT64 >> (64 - 8 * ELEMENTS[place.type].size);
        if (bits_at(place, results[0]) != (poisons[0] & mask) ||
            bits_at(place, results[1]) != (poisons[1] & mask) || (*wanted && !(*wanted)[i]))
            continue;
        if (!*wanted)
            *wanted = memset(g_malloc(buffer->count), 1, buffer->count);
        (*wanted)[i] = 0;
        count_number(&unwritten, buffer->layout, i);
    }
    return unwritten;
}
