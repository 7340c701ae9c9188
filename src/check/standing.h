/* Gives a check its status by what the suite says of its faults: expect_fault() and known_fault(). */
#pragma once

#include "check/check.h"
#include "suite/plan.h"

/* `device` is the description of the one that the case ran on; `deep` says whether Oclgrind has seen it. */
void standing_settle(Check *check, const Plan *plan, const json_t *device, gboolean deep);

/* Whether a settled case is fit to be timed. */
gboolean standing_allows_timing(const Check *check);
