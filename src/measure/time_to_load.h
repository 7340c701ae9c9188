/* The rows time_to_load and time_to_load/cold: from a process's start until its programs are ready. */
#pragma once

#include "measure/process.h"
#include "units/checking/pool.h"

#define TIME_TO_LOAD "time_to_load"
#define TIME_TO_LOAD_COLD "time_to_load/cold"

/* `cases` (Case) are the benchmarks that every side has, whatever the filter. Those that do not build on
 * every side are left out. `job->sides` is set here. */
gboolean time_to_load_measure(ProcessJob *job, const Setup *setup, const GPtrArray *cases, gboolean cold,
                              GError **error);
