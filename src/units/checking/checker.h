/* Checks one case after another, in workers that it replaces as they die. */
#pragma once

#include "units/checking/pool.h"

typedef struct {
    const CheckJob *job;
    Worker *workers[SIDE_COUNT]; /* the head's serves both sides where it can */
    json_t *devices[SIDE_COUNT]; /* each side's description, for the caller to release */
    gboolean read_late;          /* as in CheckJob */
} Lane;

/* Opens each side's device. */
gboolean lane_open(Lane *lane, GError **error);
/* Stops the workers. */
void lane_close(Lane *lane);

/* Sets the case's checks and `workload_changed`. */
gboolean lane_check(Lane *lane, Case *subject, GError **error);
