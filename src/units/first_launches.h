/* Picks the cases that time_to_load/cold launches: for each kernel, the first that is right on every side. */
#pragma once

#include "protocol/messages.h"

/* Their names, to be freed with g_strfreev(). Benchmarks (Unit) that a filter has left unchecked are checked
 * here; since they are not chosen, nothing is said of them. */
char **first_launches_choose(const Setup *setup, const GPtrArray *benchmarks, GError **error);
