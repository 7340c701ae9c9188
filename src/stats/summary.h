/* Order statistics of a list of numbers. */
#pragma once

#include "model/run.h"

/* Sorts in place with every NAN left out, and returns how many numbers remain. */
size_t sort_numbers(double *values, size_t count);

/* The quantile `p` of sorted numbers, interpolated linearly; NAN where there are none. */
double quantile(const double *sorted, size_t count, double p);

/* The middle one, or the upper of two, of at least one number, in linear time. It reorders them. */
double select_median(double *values, size_t count);

Spread spread_of(const double *sorted, size_t count);
