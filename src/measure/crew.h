/* The rig that runs rounds in worker processes: one for both sides, or one each where they cannot share. */
#pragma once

#include "schedule/scheduler.h"
#include "units/checking/pool.h"

typedef struct {
    const Setup *setup;
    gboolean same_suite, evict;
    /* The crew's own: */
    Worker *workers[SIDE_COUNT];
    guint round;
} Crew;

/* Each entry's subject is a Case. One that fails while it is timed gets the fault in its check. */
Rig crew_rig(Crew *crew);
void crew_dismiss(Crew *crew);
