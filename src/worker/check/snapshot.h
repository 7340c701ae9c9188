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

static inline gboolean is_result(const Buffer *buffer) {
    return buffer->role == ROLE_OUTPUT || buffer->role == ROLE_INOUT;
}

/* Copies the trial's last results, and the masks of `like` where that is not NULL. */
Snapshot *snapshot_take(const Plan *plan, const Trial *trial, const Snapshot *like);
void snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* Whether the trial's last results differ. `deviation`, which may be NULL, gets the first buffer that does,
 * and is valid until the next run. */
gboolean snapshot_differs(const Snapshot *snapshot, const Trial *trial, Tolerance tolerance,
                          Deviation *deviation);
