/* From the readings of many rounds to one estimate. The round is the unit of replication: memory placement
 * and thread state differ by process, and no number of pairs within one shows that. */
#pragma once

#include "stats/pairs.h"

/* A log ratio, its standard error and that error's degrees of freedom; the error is NAN below two rounds. */
typedef struct {
    double value, error, df;
    guint rounds;
    double pairs_error; /* what the error would be if only pairs varied, and not processes; NAN if unknown */
} Estimate;

/* Disturbed rounds count for less: by their own variance and distance where they have a variance, else by
 * trimming. */
Estimate estimate_robustly(const Reading *readings, size_t count);
/* The weighted mean of numbers, with its error from their spread. */
Estimate estimate_weighted(const double *values, const double *weights, size_t count);

/* Half the width of the interval that misses with probability `alpha`. */
double estimate_margin(Estimate estimate, double alpha);
/* Whether that interval lies wholly beyond `bound` from 0. FALSE where there is no interval. */
gboolean estimate_exceeds(Estimate estimate, double bound, double alpha);
