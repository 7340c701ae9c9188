/* The messages of faults in buffers: what happened, where, and the likely cause. Each function adds its fault
 * to the check, unless that has one of the same kind in the same buffer. */
#pragma once

#include "model/check.h"
#include "worker/check/padded.h"
#include "worker/check/values.h"

/* "launch 2 of 3 (scan, bench/scan.lua:14)"; the caller frees it. */
char *describe_launch(const Plan *plan, const Step *step);

void blame_breach(Check *check, const Plan *plan, const Buffer *buffer, const Step *step,
                  const Breach *breach);

/* Elements that are not as they should be. */
typedef struct {
    const Buffer *buffer;
    Mismatch mismatch;
    const void *found, *expected; /* whole buffers; `expected` may be NULL */
    const Step *step;             /* the launch at fault; NULL: the last that is given the buffer */
} Finding;

void blame_unwritten(Check *check, const Plan *plan, const Finding *finding);
/* `source` says where the expected values come from: "expected", or "the base has". */
void blame_wrong_values(Check *check, const Plan *plan, const Finding *finding, const char *source);
void blame_objection(Check *check, const Plan *plan, const Buffer *buffer, const char *objection);
void blame_modified_input(Check *check, const Plan *plan, const Finding *finding);

/* A result that changed `when` something did that should not matter. The fault is in `culprit`. */
void blame_dependence(Check *check, const Plan *plan, const Finding *finding, FaultKind kind,
                      const Buffer *culprit, const char *when, const char *cause);
