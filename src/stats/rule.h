/* From what is known of a row to its verdict, and to what it needs next. */
#pragma once

#include "model/run.h"
#include "stats/evidence.h"

/* How the rows of a table are judged. */
typedef struct {
    double threshold_pct;
    guint table_rows; /* they share one chance in a hundred of a false alarm */
    gboolean has_base;
    gboolean settled_only; /* the sides are known to disturb each other */
} Rule;

/* All that the rule is told of one row under one metric. */
typedef struct {
    const Evidence *rounds;
    size_t count;
    Verdict obstacle; /* why it can have no ratio: added, removed, failed or skipped; else none */
    Caveats caveats;
    gboolean is_too_coarse;    /* most rounds took only a few steps of the timer */
    gboolean lacks_timestamps; /* all samples of a side were dropped */
    double base_ns;            /* the median over all rounds; NAN while they go on */
} Observations;

typedef enum {
    NEED_NOTHING,
    NEED_SPARE_TIME, /* the verdict stands, but its interval is wide or some launches may have changed */
    NEED_ROUNDS,
    NEED_PAIRS,    /* the means lean one way, and it takes many pairs to tell whether some launches changed */
    NEED_OVERTIME, /* it has probably changed, which is worth going over the default budget to be sure of */
    NEED_CLEARING, /* as it stands it is a doubt, which would cost a person more than further seconds do */
    NEED_SECOND_LOOK, /* it looks glaring, and one more visit can tell; that is worth going over any budget */
} Need;

/* What suits the next visit. */
typedef struct {
    Need need;
    gboolean long_blocks;
    gboolean many_pairs;  /* to see whether only some launches have changed */
    gboolean short_visit; /* processes differ far more than pairs do, so only more of them help */
} Advice;

typedef struct {
    Verdict verdict;
    Clause clause;
    Estimate estimate;      /* the one that the verdict rests on */
    gboolean may_be_slower; /* it is unsure, and a slowdown well past the threshold is still likely */
    Advice advice;
} Decision;

Decision rule_decide(const Rule *rule, const Observations *seen);
