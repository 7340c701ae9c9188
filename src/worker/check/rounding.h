/* Tells rounding from a wrong result, by measuring how much of a kernel's own result is rounding.
 *
 * The case is run with its floating-point inputs shrunk in four even steps of about a thousandth. A smooth
 * function would leave the fourth difference of those five results at nearly 0, so what is left of it is
 * rounding. Adding the same terms in another order moves a result by about as much. */
#pragma once

#include "worker/check/values.h"
#include "worker/subject.h"

typedef struct Rounding Rounding;

/* Nothing is run until it is needed. The subject must outlive it. */
Rounding *rounding_new(const Subject *subject);
void rounding_free(Rounding *rounding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rounding, rounding_free)

/* Whether values that are `drift` apart (see values_drift()) are close enough for rounding to be thinkable.
 */
gboolean rounding_is_thinkable(const Buffer *buffer, double drift);
/* FALSE where the subject has no floating-point input to shrink. */
gboolean rounding_is_measurable(const Rounding *rounding);
/* Clears in `wanted` the elements of the subject's buffer at which rounding explains the difference. */
void rounding_excuse(Rounding *rounding, const Buffer *buffer, const void *found, const void *expected,
                     guint8 *wanted);
