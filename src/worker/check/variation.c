#include "worker/check/variation.h"

#include "suite/traits.h"
#include "worker/check/snapshot.h"

enum { RUNS = 6 };

struct Variation {
    const Subject *subject;
    const CheckOrder *order;
    Steadiness *found; /* by position; NULL until the case has run */
};

Variation *variation_new(const Subject *subject, const CheckOrder *order) {
    return g_memdup2(&(Variation){subject, order, NULL}, sizeof(Variation));
}

void variation_free(Variation *variation) {
    g_free(variation->found);
    g_free(variation);
}

static Steadiness steadiness_between(const Buffer *buffer, const void *first, const void *later) {
    if (!values_compare(buffer, later, first, NULL, buffer->tolerance).count)
        return STEADY;
    g_autofree void *first_sorted = values_sorted(buffer, first);
    g_autofree void *later_sorted = values_sorted(buffer, later);
    return values_compare(buffer, later_sorted, first_sorted, NULL, buffer->tolerance).count
               ? UNSTEADY
               : STEADY_BUT_FOR_ORDER;
}

/* A CPU often runs work-items in the same order each time, so the last run has them in reverse. That run is
 * not optimised, since an optimiser can get it wrong. */
static void observe(Variation *variation) {
    const Subject *subject = variation->subject;
    const GPtrArray *buffers = subject->plan->buffers;
    variation->found = g_new0(Steadiness, buffers->len);
    g_autoptr(Check) unheard = check_new(subject->plan->name, subject->side);
    g_autoptr(Trial) trial =
        variation->order->may_vary[subject->side] ? trial_new(subject, unheard, NULL) : NULL;
    if (!trial || !trial_run(trial, &(Conditions){.stage = STAGE_PROBE}, NULL))
        return;
    g_autoptr(Snapshot) first = snapshot_take(subject->plan, trial, NULL);
    gboolean can_reverse = variation->order->probe_level == PROBE_UNOPTIMISED &&
                           plan_has_source(subject->plan) &&
                           !plan_has_trait(subject->plan, TRAIT_RENAMES_IDS);
    for (guint run = 1; run <= RUNS; run++) {
        gboolean reversed = run == RUNS && can_reverse;
        if (!trial_run(trial,
                       &(Conditions){.unoptimised = reversed, .reversed = reversed, .stage = STAGE_PROBE},
                       NULL))
            return;
        for (guint i = 0; i < buffers->len; i++) {
            Steadiness seen = first->results[i] ? steadiness_between(buffers->pdata[i], first->results[i],
                                                                     trial_result(trial, buffers->pdata[i]))
                                                : STEADY;
            variation->found[i] = MAX(variation->found[i], seen);
        }
    }
}

Steadiness variation_of(Variation *variation, const Buffer *buffer) {
    if (!variation->found)
        observe(variation);
    return variation->found[buffer->position];
}
