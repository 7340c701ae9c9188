/* Reads Oclgrind's log, since it exits with 0 whatever it finds. */
#pragma once

#include "model/check.h"
#include "model/plan.h"

/* Adds the faults that the check does not have yet. Where Oclgrind gave up, the rest of the log is not read
 * and the reason is returned, which the caller frees; else NULL. */
char *oclgrind_read_log(const char *log, const Plan *plan, Check *check);
