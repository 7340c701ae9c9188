/* The rows of benchmark cases: which sides of each can be timed, and what the row says in the end. */
#pragma once

#include "measure/crew.h"

/* Adds a row to the run for each checked case that is a benchmark on some side, and times them. */
gboolean kernels_measure(Run *run, const GPtrArray *cases, Crew *crew, double threshold_pct, Budget budget,
                         Progress progress, GError **error);
