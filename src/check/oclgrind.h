/* --deep: runs a case under Oclgrind and reads its log, since it exits with 0 whatever it finds. */
#pragma once

#include "check/check.h"
#include "suite/plan.h"
#include "worker/worker.h"

/* Adds the faults that the check does not have yet. `*complete` is FALSE, and the check says why, where
 * Oclgrind could not run the case to its end. Its not being installed is an error. */
gboolean oclgrind_check(const Setup *setup, const Plan *plan, Check *check, gboolean *complete,
                        GError **error);

/* The reading alone. FALSE where the log shows that Oclgrind gave up. */
gboolean oclgrind_read_log(const char *log, const Plan *plan, Check *check);
