/* Finds out whether a case's results vary by right, by running it again and in other orders. */
#pragma once

#include "worker/subject.h"

typedef enum {
    STEADY,
    STEADY_BUT_FOR_ORDER, /* each run has the same values, in other places */
    UNSTEADY,
} Steadiness;

typedef struct Variation Variation;

/* Nothing is run until it is needed. The subject must outlive it. */
Variation *variation_new(const Subject *subject, const CheckOrder *order);
void variation_free(Variation *variation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variation, variation_free)

/* For a result buffer of the subject. */
Steadiness variation_of(Variation *variation, const Buffer *buffer);
