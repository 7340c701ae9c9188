/* Checks one case after another, in workers that it replaces as they die. */
#pragma once

#include "protocol/client.h"
#include "units/checking/pool.h"

typedef struct {
    const CheckJob *job;
    Workers workers;
    json_t *devices[SIDE_COUNT]; /* each side's description */
    gboolean read_late;
} Checker;

/* Sets the unit's checks and caveats. */
gboolean checker_check(Checker *checker, Unit *unit, GError **error);

/* Whether the sides build and launch the same, unless their fill functions differ. */
gboolean unit_launches_alike(const Unit *unit, const Setup *setup);
