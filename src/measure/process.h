/* Times whole processes in turns. One pair is a round, and may feed several rows and their phases. */
#pragma once

#include "schedule/scheduler.h"

typedef struct {
    char *row;
    char *phase; /* NULL for the row's own time */
    Sample sample;
} Lap;

/* Adds a lap to what a rig's `run` was given. */
void laps_add(GArray *laps, const char *row, const char *phase, Sample sample);

typedef struct {
    gboolean (*run)(void *state, Side side, GArray *laps, GError **error);
    gint64 (*now_ns)(void *state);
    void *state;
} ProcessRig;

typedef struct {
    Run *run; /* gives the metric, the seed and the number of rows, and gets the rows */
    gboolean sides[SIDE_COUNT];
    double threshold_pct;
    Budget budget;
    const char *stage; /* for the progress */
    Progress progress;
} ProcessJob;

/* Adds a row for each that the laps name; one that a single side has is added or removed. After an error the
 * run has no new row. */
gboolean process_measure(const ProcessJob *job, const ProcessRig *rig, GError **error);
