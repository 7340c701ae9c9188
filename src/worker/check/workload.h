/* Tells whether two sides of a case were given the same work. */
#pragma once

#include "worker/check/snapshot.h"

/* A new object that sums up the case's buffers, scalars and results; NULL on a mistake in the suite. */
json_t *workload_describe(const Subject *subject, const Snapshot *results, GError **error);

/* Whether the inputs or sizes differ. Scalars, ranges, defines and a table that one side adds may be mere
 * tuning, so they count only where results differ too. */
gboolean workload_changed(const json_t *base, const json_t *head);
/* Whether buffers and scalars are all the same, so that the results must be. */
gboolean workload_identical(const json_t *base, const json_t *head);
