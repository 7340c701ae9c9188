/* A copy of a run's results, which later runs are compared with. */
#pragma once

#include "worker/check/trial.h"

typedef struct {
    const Plan *plan;
    void **results; /* by the buffer's position; NULL for inputs and scratch */
    /* The same; 0 for each element that may hold anything or is already at fault, NULL where there are none.
     */
    guint8 **wanted;
} Snapshot;

/* Copies the trial's last results, and the masks of `like` where that is not NULL. */
Snapshot *snapshot_take(const Plan *plan, const Trial *trial, const Snapshot *like);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Whether the trial's last results differ. `deviation`, which may be NULL, gets the first buffer that does,
 * and is valid until the next run. */
gboolean snapshot_differs(const Snapshot *snapshot, const Trial *trial, Tolerance tolerance,
                          Deviation *deviation);

/* Stashes a hash of each result that has no element left open, for timed samples to be held to. `is_fixed`
 * says, by position, which results came out the same in every run. */
void snapshot_keep_hashes(const Snapshot *snapshot, Side side, const gboolean *is_fixed);
/* A guint64 for each buffer, 0 where none was kept; NULL where the case has none. The caller owns it. */
GBytes *snapshot_find_hashes(const Plan *plan, Side side);
guint64 snapshot_hash(const Buffer *buffer, const void *contents);
