/* Compares what two sides of a case were given and made, as their workers have summed it up. */
#pragma once

#include "support/json.h"

/* Whether the inputs or sizes differ. Scalars, ranges, defines and a table that one side adds may be mere
 * tuning, so they count only where results differ too. */
gboolean workload_changed(const json_t *base, const json_t *head);
/* Whether buffers and scalars are all the same, so that the results must be. */
gboolean workload_identical(const json_t *base, const json_t *head);
