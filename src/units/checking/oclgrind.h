/* --deep: runs a case under Oclgrind. */
#pragma once

#include "protocol/client.h"
#include "units/checking/promises.h"

/* Adds the faults that the check does not have yet, and notes of what Oclgrind could not do. Its not being
 * installed is an error. */
gboolean oclgrind_check(const Setup *setup, const Plan *plan, Check *check, Depth *depth, GError **error);
