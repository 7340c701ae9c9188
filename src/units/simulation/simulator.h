/* Checks a case under Oclgrind: at its edges, or with --deep as a whole. It chooses the passes, and weighs
 * what they show. */
#pragma once

#include "units/checking/promises.h"
#include "units/simulation/pass.h"

typedef struct {
    const Plan *plan;
    gboolean deep;
    double patience;           /* multiplies the limits on time */
    gboolean has_open_results; /* as in an Answer */
} SimulatorOrder;

/* Adds its faults to the case's check from the real device, and notes of what it could not do. Only with
 * `deep` is it an error that Oclgrind is not installed. */
gboolean simulator_check(SimulationWorkers *workers, const SimulatorOrder *order, Check *check, Depth *depth,
                         GError **error);
