/* Compares a buffer's elements with others. */
#pragma once

#include <math.h>

#include "model/plan.h"

/* What fails a comparison. */
typedef struct {
    size_t count;       /* of elements */
    size_t first, last; /* of numbers, of which a vector or a struct has several */
    double worst_rel;   /* their largest relative error */
    Tolerance needed;   /* each alone would let the whole buffer pass; infinite where none would */
} Mismatch;

/* Only equal values pass, NaN being equal to NaN. */
extern const Tolerance TOLERANCE_EXACT;
/* What a suite gets that names none. */
extern const Tolerance TOLERANCE_DEFAULT;

static inline gboolean tolerance_is_default(Tolerance tolerance) {
    return isnan(tolerance.ulp) && isnan(tolerance.rel) && isnan(tolerance.abs);
}

/* `wanted` has one byte a number, 0 where any value passes; NULL where all count. */
Mismatch values_compare(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted,
                        Tolerance tolerance);
/* A new mask of the numbers that fail that comparison, which the caller frees. */
guint8 *values_find_wrong(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted,
                          Tolerance tolerance);
/* The largest difference, as a part of the expected value or, where that is larger, of the typical one. It is
 * infinite where only one of two values is finite. */
double values_drift(const Buffer *buffer, const void *found, const void *expected, const guint8 *wanted);
gboolean values_are_mostly_not_finite(const Buffer *buffer, const void *values, const guint8 *wanted);
/* A copy with its elements sorted, which the caller frees. */
void *values_sorted(const Buffer *buffer, const void *values);
guint64 values_hash(guint64 seed, const void *data, size_t size);

/* Here -0 differs from 0, and one NaN from another. */
Mismatch values_compare_bits(const Buffer *buffer, const void *found, const void *expected);

/* Finds the numbers that hold their poison after each of two runs. They are cleared in the mask `*wanted`,
 * which is made where it is NULL; the caller frees it. */
Mismatch values_find_unwritten(const Buffer *buffer, const void *const results[2], const guint64 poisons[2],
                               guint8 **wanted);
