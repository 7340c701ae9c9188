/* Checks one case after another, in workers that it replaces as they die. */
#pragma once

#include "protocol/client.h"
#include "units/checking/pool.h"
#include "units/simulation/pass.h"

typedef struct {
    const CheckJob *job;
    Workers workers;
    json_t *devices[SIDE_COUNT]; /* each side's description */
    gboolean read_late;
    SimulationWorkers simulation;
    Worker *on_cpu; /* for a second look at cases whose device is of another type */
    gboolean lacks_cpu;
} Checker;

/* Sets the unit's checks and caveats. */
gboolean checker_check(Checker *checker, Unit *unit, GError **error);

/* Stops all its workers. */
void checker_stop(Checker *checker);

/* Whether the sides build and launch the same, unless their fill functions differ. */
gboolean unit_launches_alike(const Unit *unit, const Setup *setup);
