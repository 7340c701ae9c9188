/* Every native detector, run on one side of one case inside a worker. */
#pragma once

#include "worker/check/dependence.h"

/* Adds what it finds to the check. Unless `workload` is NULL, it gets a new reference where the case ran. A
 * case that cannot be built, launched or fitted is an error with that code. */
gboolean detect_faults(const Subject *subject, const CheckOrder *order, Check *check, json_t **workload,
                       GError **error);
