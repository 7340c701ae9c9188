/* From a row's rounds to its verdict, and to what it needs next. docs/method.md gives the reasons. */
#pragma once

#include "model/verdict.h"
#include "stats/evidence.h"

typedef struct {
    double threshold_pct;
    guint table_rows;      /* they share one chance in a hundred of a false alarm */
    double least_average;  /* a log ratio of the means below this is the work of placement */
    gboolean settled_only; /* the sides are known to disturb each other */
} Rule;

typedef enum {
    NEED_NOTHING,
    NEED_SPARE_TIME, /* the verdict stands, though its interval is wide or some launches only may have changed
                      */
    NEED_ROUNDS,
    NEED_PAIRS,    /* the means lean one way, and it takes many pairs to tell whether some launches changed */
    NEED_OVERTIME, /* it has probably changed, which is worth going over the default budget to be sure of */
} Need;

typedef struct {
    Verdict verdict;     /* faster, slower, same or unsure */
    Estimate estimate;   /* the one that the verdict rests on */
    gboolean by_average; /* only the mean times changed */
    Need need;
    /* What suits the next round: */
    gboolean long_blocks;
    gboolean many_pairs;  /* to see whether some launches only have changed */
    gboolean short_visit; /* processes differ far more than pairs do, so only more of them help */
} Decision;

Decision rule_decide(const Rule *rule, const Evidence *rounds, size_t count);
