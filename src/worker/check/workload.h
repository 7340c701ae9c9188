/* Sums up what one side of a case was given and made. */
#pragma once

#include "worker/check/snapshot.h"

/* A new object that sums up the case's buffers, scalars and results; NULL on a mistake in the suite. */
json_t *workload_describe(const Subject *subject, const Snapshot *results, GError **error);
