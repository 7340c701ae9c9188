#include "worker/check/dependence.h"

/* Unoptimised code is tens of times slower, so it is for cases that are this small and this quick. */
enum { SMALL_WORK_ITEMS = 1 << 18 };
static const double QUICK_SECONDS = 0.25;

enum { CONFIRMING_RUNS = 7 };

static gboolean differs(const Inquiry *inquiry, Deviation *deviation) {
    return snapshot_differs(inquiry->first, inquiry->trial, TOLERANCE_EXACT, deviation);
}

static gboolean is_small(const Inquiry *inquiry) {
    for (guint i = 0; i < inquiry->plan->steps->len; i++) {
        const Launch *launch = ((const Step *)inquiry->plan->steps->pdata[i])->launch;
        if (launch && launch_items(launch) > SMALL_WORK_ITEMS)
            return FALSE;
    }
    return trial_seconds(inquiry->trial) < QUICK_SECONDS;
}

/* A race with few outcomes can mimic an effect for a while, so the runs switch between these conditions and
 * the first's in no regular order. */
gboolean dependence_has_effect(const Inquiry *inquiry, const Conditions *conditions, gboolean *effect,
                               Deviation *deviation, GError **error) {
    *effect = FALSE;
    if (!trial_run(inquiry->trial, conditions, error))
        return FALSE;
    if (!differs(inquiry, NULL))
        return TRUE;
    g_autoptr(Snapshot) changed = snapshot_take(inquiry->plan, inquiry->trial, inquiry->first);
    for (const char *turn = is_small(inquiry) ? "0010110011010010110011" : "01"; *turn; turn++) {
        if (!trial_run(inquiry->trial, *turn == '1' ? conditions : &(Conditions){0}, error))
            return FALSE;
        if (snapshot_differs(*turn == '1' ? changed : inquiry->first, inquiry->trial, TOLERANCE_EXACT, NULL))
            return TRUE;
    }
    *effect = differs(inquiry, deviation);
    return TRUE;
}

/* Changes one buffer's poison, then its canaries, and blames each that matters. */
static gboolean try_buffer(const Inquiry *inquiry, const Buffer *buffer, Palette palette, gboolean *explained,
                           GError **error) {
    Deviation deviation;
    gboolean effect = FALSE;
    if (!buffer->fill &&
        !dependence_has_effect(inquiry, &(Conditions){.odd_poison = buffer, .odd_palette = palette}, &effect,
                               &deviation, error))
        return FALSE;
    if (effect)
        blame_dependence(inquiry->check, inquiry->plan, &deviation, REASON_FOLLOWS_POISON, buffer);
    *explained |= effect;
    if (!dependence_has_effect(inquiry, &(Conditions){.odd_canary = buffer, .odd_palette = palette}, &effect,
                               &deviation, error))
        return FALSE;
    if (effect)
        blame_dependence(inquiry->check, inquiry->plan, &deviation, REASON_FOLLOWS_CANARIES, buffer);
    *explained |= effect;
    return TRUE;
}

gboolean dependence_explain(const Inquiry *inquiry, const Conditions *conditions, GError **error) {
    Deviation symptom;
    if (!differs(inquiry, &symptom))
        return TRUE;
    g_autofree void *found = buffer_copy(symptom.buffer, symptom.found);
    symptom.found = found;
    if (!trial_run(inquiry->trial, &(Conditions){0}, error))
        return FALSE;
    gboolean repeatable = !differs(inquiry, NULL);
    gboolean explained = FALSE;
    for (guint i = 0; repeatable && i < inquiry->plan->buffers->len; i++)
        if (!try_buffer(inquiry, inquiry->plan->buffers->pdata[i], conditions->palette, &explained, error))
            return FALSE;
    Conditions only_tight = {.tight_alignment = conditions->tight_alignment};
    if (repeatable && !explained && !dependence_has_effect(inquiry, &only_tight, &explained, NULL, error))
        return FALSE;
    if (!explained && !inquiry->may_vary)
        blame_dependence(inquiry->check, inquiry->plan, &symptom, REASON_FOLLOWS_CHANCE, symptom.buffer);
    return TRUE;
}

/* Two compilations of a right kernel can round differently, and an optimiser can get the reversed one wrong.
 * So an order counts only where it matters between two unoptimised builds. */
static gboolean confirm_order(const Inquiry *inquiry, GError **error) {
    Conditions conditions = {.palette = PALETTE_LOW, .unoptimised = TRUE, .stage = STAGE_PROBE};
    if (!trial_run(inquiry->trial, &conditions, error))
        return FALSE;
    g_autoptr(Snapshot) forward = snapshot_take(inquiry->plan, inquiry->trial, inquiry->first);
    Deviation deviation;
    /* A thread that slept through the scrubbing of local memory can hide the fault from one run. */
    for (guint run = is_small(inquiry) ? CONFIRMING_RUNS : 1; run > 0; run--) {
        conditions.reversed = run % 2 != 0;
        if (!trial_run(inquiry->trial, &conditions, error))
            return FALSE;
        if (!snapshot_differs(forward, inquiry->trial, TOLERANCE_EXACT, &deviation))
            continue;
        blame_dependence(inquiry->check, inquiry->plan, &deviation,
                         conditions.reversed ? REASON_FOLLOWS_ORDER : REASON_FOLLOWS_CHANCE,
                         deviation.buffer);
        break;
    }
    return TRUE;
}

/* The reversed run had a third poison too, so that is ruled out first. */
static gboolean explain_reversal(const Inquiry *inquiry, ProbeLevel level, GError **error) {
    Conditions forward = {.palette = PALETTE_LOW};
    guint faults = inquiry->check->faults->len;
    if (!trial_run(inquiry->trial, &forward, error) || !dependence_explain(inquiry, &forward, error))
        return FALSE;
    if (inquiry->check->faults->len > faults)
        return TRUE;
    if (level == PROBE_UNOPTIMISED)
        return confirm_order(inquiry, error);
    check_not_run(inquiry->check, reason_new(REASON_ORDER_UNCONFIRMED));
    return TRUE;
}

gboolean dependence_probe(const Inquiry *inquiry, size_t tight_alignment, gboolean reverse, ProbeLevel level,
                          GError **error) {
    Trial *trial = inquiry->trial;
    gboolean small = is_small(inquiry);
    /* An unoptimised build may just be slow and an optimised one miscompiled, so a hang counts only at the
     * second level, where both have had it. */
    gboolean hang_counts = small && reverse && level == PROBE_OPTIMISED;
    Conditions conditions = {.palette = PALETTE_LOW,
                             .unoptimised = small && level == PROBE_UNOPTIMISED && trial_has_guards(trial),
                             .reversed = reverse,
                             .stage = hang_counts ? STAGE_REVERSED : STAGE_PROBE};
    if (!conditions.unoptimised && !reverse)
        return TRUE;
    if (!trial_run(trial, &conditions, error))
        return FALSE;
    gboolean changed = reverse && (trial_went_astray(trial) ||
                                   snapshot_differs(inquiry->first, trial, TOLERANCE_DEFAULT, NULL));
    conditions.tight_alignment = tight_alignment;
    if (conditions.unoptimised && !trial_run(trial, &conditions, error))
        return FALSE;
    /* In reverse, the first read to be trapped is the last in order. */
    conditions.reversed = FALSE;
    conditions.stage = STAGE_PROBE;
    if (reverse && trial_saw_breach(trial) && !trial_run(trial, &conditions, error))
        return FALSE;
    return !changed || explain_reversal(inquiry, level, error);
}
