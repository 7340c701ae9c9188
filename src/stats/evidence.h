/* What each round says of a row, and what the rounds say together. */
#pragma once

#include "stats/estimate.h"

/* All that the rule needs of a round. */
typedef struct {
    Readings all, settled;
    Reading shift; /* settled less first */
    gboolean is_short;
    double base_ns; /* the median */
} Evidence;

Evidence evidence_from(const Pairs *pairs, double base_ns);

typedef struct {
    Estimate typical, averages[CAP_COUNT];
    guint pairs;
} View;

/* Either every sample, or the settled ones of long blocks. */
View evidence_view(const Evidence *rounds, size_t count, gboolean settled);
Estimate evidence_shift(const Evidence *rounds, size_t count);
