/* What a row's samples say. */
#pragma once

#include <glib.h>

typedef enum {
    VERDICT_NONE, /* a timed row of a plain run, where there is nothing to compare with */
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME,
    VERDICT_UNSURE,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_FAILED,
    VERDICT_SKIPPED,
    VERDICT_UNPAIRED,
    VERDICT_COUNT
} Verdict;

static const char *const VERDICT_NAMES[] = {"measured", "faster", "slower",  "same",     "unsure", "added",
                                            "removed",  "failed", "skipped", "unpaired", NULL};

/* The clause of the rule that gave a verdict; stats/rule.c has their order and their tests. */
typedef enum {
    CLAUSE_UNKNOWN, /* the row was stored by a version that kept none */
    CLAUSE_OBSTACLE,
    CLAUSE_NO_BASE,
    CLAUSE_FEW_LONG_BLOCKS,
    CLAUSE_MEANS_CHANGED,
    CLAUSE_MEANS_SUSPECT,
    CLAUSE_MEANS_DISAGREE,
    CLAUSE_CHANGED,
    CLAUSE_MEANS_LEAN,
    CLAUSE_WITHIN_THRESHOLD,
    CLAUSE_PROBABLY_CHANGED,
    CLAUSE_WIDE_INTERVAL,
    CLAUSE_UNCONFIRMED,
    CLAUSE_GLARING,
    CLAUSE_COARSE_TIMER,
    CLAUSE_TOO_SMALL,
    CLAUSE_OTHER_WORK,
    CLAUSE_UNPROVED,
    CLAUSE_NO_TIMESTAMPS,
    CLAUSE_COUNT
} Clause;
static const char *const CLAUSE_NAMES[] = {
    "unknown",          "obstacle",       "no-base",     "few-long-blocks", "means-changed",
    "means-suspect",    "means-disagree", "changed",     "means-lean",      "within-threshold",
    "probably-changed", "wide-interval",  "unconfirmed", "glaring",         "coarse-timer",
    "too-small",        "other-work",     "unproved",    "no-timestamps",   NULL};

static inline gboolean verdict_is_change(Verdict verdict) {
    return verdict == VERDICT_SLOWER || verdict == VERDICT_FASTER;
}

/* What checking has found that a row's verdict must allow for. */
typedef struct {
    gboolean is_unchanged; /* both sides launch the very same work */
    gboolean is_unproved;  /* the head's results were not shown to be the base's */
    gboolean does_other_work;
    gboolean is_larger; /* the head's inputs are */
} Caveats;
