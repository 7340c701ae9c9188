/* Gives a check its status by what the suite says of its faults: expect_fault() and known_fault(). */
#pragma once

#include "model/check.h"
#include "model/plan.h"

/* How much Oclgrind has seen of a case. */
typedef enum {
    DEPTH_NATIVE,   /* it was not asked */
    DEPTH_GAVE_UP,  /* it is missing, or failed */
    DEPTH_EDGES,    /* some of its work-groups */
    DEPTH_ACCESSES, /* all but uninitialised values */
    DEPTH_FULL,
} Depth;

/* `device` is the description of the one that the case ran on. */
void promises_settle(Check *check, const Plan *plan, const json_t *device, Depth depth);

/* Whether a settled case is fit to be timed. */
gboolean check_allows_timing(const Check *check);
