/* Tells how the work that the head's suite gives a case differs from the base's. */
#pragma once

#include "model/plan.h"

typedef struct {
    gboolean has_other_inputs;   /* neither side has all of the other's */
    gboolean has_other_settings; /* scalars differ, or one side has an input more: perhaps mere tuning */
    gboolean has_other_range;
    gboolean times_less; /* more launches are left out of the time */
    gboolean is_larger;
} WorkloadChange;

/* It runs fill functions, so an error is a mistake in a suite. */
gboolean workload_compare(const Plan *base, const Plan *head, WorkloadChange *change, GError **error);
