/* What one or more runs of the same two commits say about a row. */
#pragma once

#include "store/history.h"

typedef struct {
    char *name;
    LinkKind kind; /* any but anchor */
    Figures figures[METRIC_COUNT];
    char *note; /* may be NULL */
    double threshold_pct;
    gint64 run_id; /* of the first run */
    /* The pair says nothing of the head, which has to be timed by itself. */
    gboolean needs_own_run;
    gboolean has_other_results; /* than the base, which is its only fault */
    guint runs, votes[METRIC_COUNT][VERDICT_COUNT];
} Outcome;

/* The caller owns each. */
Outcome *outcome_new(const Run *run, const Row *row);
/* Of a case that was only checked: unchanged, unless the check, which may be NULL, stops its timing. */
Outcome *outcome_of_check(const char *name, const Check *check);
Outcome *outcome_failed(const char *name, const char *problem);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* Pools another run's outcome. The verdict is faster or slower only once two runs have said so, or together
 * leave no doubt. */
void outcome_add(Outcome *outcome, const Outcome *again);

/* Whether another run could confirm a change, or find one that the estimate hints at. */
gboolean outcome_is_open(const Outcome *outcome, Metric metric);
