/* Turns what a detector found in a buffer into a fault, with its facts and its likely cause. Each function
 * adds the fault to the check, unless that has one of the same kind in the same buffer. */
#pragma once

#include "model/check.h"
#include "worker/check/image_log.h"
#include "worker/check/padded.h"
#include "worker/check/values.h"

void blame_breach(Check *check, const Plan *plan, const Buffer *buffer, const Step *step,
                  const Breach *breach);

/* Reads, or writes, outside an image. */
typedef struct {
    const ImageAccess *first;
    gint64 pixels; /* 0 where they were too many to count */
} ImageBreach;

void blame_image_breach(Check *check, const Plan *plan, const Buffer *image, const Step *step,
                        const ImageBreach *breach);
void blame_image_function(Check *check, const Plan *plan, const Buffer *image, const Step *step,
                          const ImageAccess *access);

/* Elements that are not as they should be. */
typedef struct {
    const Buffer *buffer;
    Mismatch mismatch;
    const void *found, *expected; /* whole buffers; `expected` may be NULL */
    const Step *step;             /* the launch at fault; NULL: the last that is given the buffer */
} Deviation;

/* A new reason with the deviation's facts. */
Reason *deviation_reason(ReasonKind kind, const Plan *plan, const Deviation *deviation);
/* A bound is rounded up, so that what is printed does hold. */
double two_digits_up(double value);

void blame_unwritten(Check *check, const Plan *plan, const Deviation *deviation);
/* `source` says where the expected values come from: REASON_UNEXPECTED or REASON_UNLIKE_BASE. */
void blame_wrong_values(Check *check, const Plan *plan, const Deviation *deviation, ReasonKind source);
void blame_objection(Check *check, const Plan *plan, const Buffer *buffer, const char *objection);
void blame_modified_input(Check *check, const Plan *plan, const Deviation *deviation);

/* A result that follows something that should not matter: one of REASON_FOLLOWS_*. The fault is in `culprit`.
 */
void blame_dependence(Check *check, const Plan *plan, const Deviation *deviation, ReasonKind follows,
                      const Buffer *culprit);
