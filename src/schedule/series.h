/* Gathers the rounds of one row, or of one of its phases, and says at any time what they amount to. */
#pragma once

#include "schedule/timer.h"
#include "stats/rule.h"

typedef struct {
    Row *row;    /* it belongs to the series until someone takes it */
    char *phase; /* NULL for the row's own time */
    /* The unit sets these, where they apply, before the series is concluded. Caveats that come before the
     * first round also steer the visits. */
    Verdict obstacle;
    Caveats caveats;

    Round *open_round; /* a visit puts its samples here */
    Advice advice;     /* for the next visit */
    /* Private: */
    const Rule *rule;
    guint64 seed;

    GArray *evidence[METRIC_COUNT]; /* Evidence, one for each round with both sides */
    guint coarse_rounds;
    double smallest_step_ns, step_ns;
} Series;

/* The rule must outlive the series. */
Series *series_new(const char *row, const char *phase, const Rule *rule, guint64 seed);
void series_free(Series *series);

/* Summarises the open round, gives it to the row and returns it; NULL where none is open. It renews the
 * advice. */
const Round *series_close_round(Series *series, guint number, Timer timer, Metric metric);
gboolean series_has_samples(const Series *series, Side side);
/* Writes the row's results. */
void series_conclude(const Series *series);
