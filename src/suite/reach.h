/* Reads from programs' texts what a case's kernels can reach. In doubt, they reach all that the text has. */
#pragma once

#include "model/plan.h"

typedef enum {
    /* An atomic, a sub-group or work-group function, or assembly: the result may rightly vary. */
    FEATURE_VARYING,
    FEATURE_ARRAY, /* local memory or a declared array, neither of which has guards */
    FEATURE_FENCE, /* a memory fence other than a barrier, or an atomic that orders other accesses */
} Feature;

gboolean plan_reaches(const Plan *plan, Feature feature);

/* Whether a program has the preprocessor define, remove or test the functions that number work-items. */
gboolean plan_renames_ids(const Plan *plan);
