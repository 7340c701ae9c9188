/* Runs a case's launches, or excerpts of them, in a worker that was started under Oclgrind. The reports go to
 * the worker's log. */
#pragma once

#include "worker/subject.h"

typedef struct Simulation Simulation;

/* It opens a context of its own on the subject's device. The subject's plan must outlive it. */
Simulation *simulation_new(const Subject *subject, const SimulationOrder *order, GError **error);
void simulation_free(Simulation *simulation);

/* Runs the launch that the order names, after the writes before it. Where that takes more processor time than
 * the order allows, the beacon says so and the process ends. */
gboolean simulation_launch(Simulation *simulation, const SimulationOrder *order, Answer *answer,
                           GError **error);

/* Whether none of the case's kernels can reach an atomic, or anything else that may rightly give other
 * results each time. FALSE where the simulator cannot tell. `macros` is a prelude, or NULL. */
gboolean simulation_rules_out_variation(const Subject *subject, const char *macros);
