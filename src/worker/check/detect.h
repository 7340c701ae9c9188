/* Every native detector, run on one side of one case inside a worker. */
#pragma once

#include "worker/check/dependence.h"

typedef struct {
    Subject subject;
    Subject base; /* it has a plan where the subject is a head that is held to it */
    const CheckOrder *order;
    gboolean same_suite;
} Examined;

/* Adds what it finds to the answer and its check. A case that cannot be built, launched or fitted is an error
 * with that code. */
gboolean detect_faults(const Examined *examined, Answer *answer, GError **error);
