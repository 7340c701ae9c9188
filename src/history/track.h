/* Tracks a range of commits: links each row at each commit to the last one where it ran, then ties the
 * stretches without a step to their anchors. What is stored already is not measured again. */
#pragma once

#include "catalog/request.h"
#include "history/pairing.h"
#include "history/range.h"
#include "store/store.h"

typedef struct {
    const Commit *commit;
    const Commit *anchor; /* where it was paired with one; else NULL */
    guint number, total;  /* of the commit, or of the anchor pair */
    Metric metric;
    const GPtrArray *outcomes; /* Outcome */
} TrackNews;

/* Hears of each commit that was measured. */
typedef void TrackListener(const TrackNews *news);

typedef struct {
    gboolean last_fails;      /* a row fails at the range's last commit */
    gboolean got_slower;      /* a step or creep for the worse ends after its first commit */
    gboolean does_other_work; /* a row's workload changed after its first commit */
    /* The cases that differ between its ends, checked as `compare` would; NULL where that could not be done.
     * The caller owns it. */
    Run *ends;
} TrackResult;

/* The request gives the settings. */
gboolean track_range(const Request *request, Store *store, const Range *range, TrackListener *listen,
                     TrackResult *result, GError **error);

/* The part of a history's line that is being tracked. */
typedef struct {
    int first, last; /* positions; both are included */
    TrackListener *listen;
} Span;
