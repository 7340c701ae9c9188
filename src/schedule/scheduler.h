/* Decides which rows each round visits, for how long, and when to stop. */
#pragma once

#include "schedule/series.h"
#include "schedule/visit.h"
#include "support/progress.h"

typedef struct {
    Series *series;
    gboolean sides[SIDE_COUNT]; /* the ones to time; a rig clears both for a case that it can no longer run */
    void *subject;              /* the rig's own */
    /* The scheduler's own: */
    guint rounds;
    double visit_s, pair_s; /* how long the last one took */
} Entry;

/* What runs the rounds: worker processes, or a test's script. */
typedef struct {
    /* Readies a fresh process. */
    gboolean (*start)(void *state, guint number, GError **error);
    /* Fills the round, and says what it learnt of the timer. */
    gboolean (*visit)(void *state, Entry *entry, const VisitOrder *order, Round *round, Timer *timer,
                      GError **error);
    gint64 (*now_ns)(void *state);
    void *state;
} Rig;

typedef struct {
    double seconds;
    /* A budget that the user set is kept to. The default one yields to cases that need longer for a few
     * rounds. */
    gboolean is_firm;
} Budget;

typedef struct {
    Entry *entries;
    guint count;
    Metric metric;
    Budget budget;
    guint64 seed;
    Progress progress;
} Schedule;

/* The default budget for this many rows. */
double schedule_default_seconds(guint rows);

gboolean schedule_run(const Schedule *schedule, const Rig *rig, GError **error);
