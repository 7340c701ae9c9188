/* From the readings of a row's rounds to its ratio and verdict. */
#pragma once

#include "stats/pairs.h"
#include "stats/verdict.h"

/* A log ratio, its standard error and that error's degrees of freedom; the error is NAN below two rounds. */
typedef struct {
    double value, error, df;
} Estimate;

Estimate estimate_from(const Reading *readings, size_t count);
/* Half the width of the interval that misses with probability `alpha`. */
double estimate_margin(Estimate estimate, double alpha);

typedef struct {
    double threshold_pct;
    guint table_rows; /* they share one chance in a hundred of a false alarm */
} Rule;

typedef struct {
    Verdict verdict;     /* faster, slower, same or unsure */
    Estimate estimate;   /* the one that the verdict rests on */
    gboolean by_average; /* only the mean times changed */
} Decision;

Decision rule_decide(const Rule *rule, Estimate typical, Estimate average);
