/* Picks the cases that time_to_load/cold launches: for each kernel, the first that is right on every side. */
#pragma once

#include "units/checking/pool.h"

/* Appends their names. Cases that a filter has left unchecked are checked here, and nothing is said of them.
 */
gboolean first_launches_choose(const Setup *setup, const GPtrArray *cases, json_t *names, GError **error);
