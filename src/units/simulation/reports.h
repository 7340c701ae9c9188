/* Judges what Oclgrind reports of a launch: which reports are faults, and which a right kernel may cause. */
#pragma once

#include "model/check.h"
#include "protocol/excerpt.h"

typedef struct {
    const Plan *plan;
    const Step *step;
    const Excerpt *excerpt;
    Scope scope;
    gboolean saw_fence, has_open_results; /* as in an Answer */
} SimulatedLaunch;

/* What the launches of one pass have shown so far. It owns all that it points to. */
typedef struct {
    Check *check; /* the faults, and what could not be checked */
    char *fatal;  /* why Oclgrind gave up, or NULL */
    /* A right kernel may compute with an unset value and then drop it, as masked work-items do. This is the
     * first such use, which is a fault only if it is shown to matter; else NULL. */
    Reason *unset_use;
    Reason *unset_store;  /* the first store of an unset value in scratch, which may never be read; or NULL */
    guint unset_buffers;  /* by buffer_bit(): the scratch that got one */
    gboolean left_window; /* after this the values are wrong, so later reports are not read */
} Sightings;

void sightings_clear(Sightings *sightings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sightings, sightings_clear)

void reports_judge(GBytes *log, const SimulatedLaunch *launch, Sightings *sightings);

/* Turns `unset_use`, which must be there, into a fault. */
void sightings_blame_unset_use(Sightings *sightings);
