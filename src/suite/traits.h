/* What the text of a case's programs allows at all. A trait only rules things out: whether a kernel does what
 * its file mentions is left to its runs and to the simulator. */
#pragma once

#include "model/plan.h"

typedef enum {
    TRAIT_MAY_VARY,      /* an atomic, a sub-group or work-group function, or assembly */
    TRAIT_ORDERS_MEMORY, /* an atomic that orders other accesses */
    TRAIT_MAY_LOCK,      /* an atomic exchange */
    TRAIT_COOPERATES,    /* a barrier or a copy, for which work-items need their group */
    TRAIT_RENAMES_IDS,   /* the preprocessor defines, removes or tests the functions that number work-items */
    TRAIT_SETS_LANES,    /* an assignment to some lanes of a vector */
    TRAIT_WIDE_VECTORS,  /* a vector of 8 or 16 lanes, or a pasted name that may be one */
    TRAIT_COUNT
} Trait;

/* Whether any program's source, headers or options have it. */
gboolean plan_has_trait(const Plan *plan, Trait trait);

/* The names of all functions by which the programs may have TRAIT_MAY_VARY, which the caller frees. NULL
 * where they have assembly, which is no function. */
char **plan_varying_words(const Plan *plan);
