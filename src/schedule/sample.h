/* One timing of a case, and where such timings come from. */
#pragma once

#include "model/run.h"

typedef struct {
    double ns[METRIC_COUNT]; /* NAN where the timestamps made no sense */
} Sample;

/* A case that is ready to be timed: on a device, in other processes, or on a test's scripted clock. */
typedef struct {
    /* Takes `count` samples of one side in a row. */
    gboolean (*take)(void *state, Side side, guint count, Sample *samples, GError **error);
    gint64 (*now_ns)(void *state);
    void *state;
} SampleSource;
