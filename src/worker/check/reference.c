#include "worker/check/reference.h"

#include <string.h>

#include "suite/contents.h"
#include "support/stash.h"
#include "worker/check/judge.h"
#include "worker/check/variation.h"
#include "worker/check/workload.h"

static char *key_for(const Plan *plan, const Buffer *buffer) {
    return g_strdup_printf("reference\n%s\n%u", plan->name, buffer->position);
}

void reference_keep(const Snapshot *results, const Check *check) {
    for (guint i = 0; i < check->faults->len; i++)
        if (((const Fault *)check->faults->pdata[i])->kind != FAULT_LOCAL_MEMORY_SIZE)
            return;
    for (guint i = 0; i < results->plan->buffers->len; i++) {
        const Buffer *buffer = results->plan->buffers->pdata[i];
        g_autofree char *key = key_for(results->plan, buffer);
        if (is_result(buffer))
            stash_put(key, results->results[i], buffer->expect ? 0 : buffer_size(buffer));
    }
}

/* One result buffer of the base, and the head's that stands for it. */
typedef struct {
    const Comparing *sides;
    Rounding *base_rounding;
    Variation *variation;
    WorkloadChange change;
    Caveats *caveats;
    const Buffer *base, *head;
} Pairing;

static Reason *about(ReasonKind kind, const Buffer *buffer) {
    return with_text(reason_new(kind), "buffer", buffer->name);
}

static void doubt(const Pairing *pairing, Reason *note) {
    pairing->caveats->is_unproved = TRUE;
    pairing->caveats->does_other_work |= note->kind == REASON_WORKLOAD_CHANGED;
    check_note(pairing->sides->check, note);
}

/* A change that says what is right, or has other settings, may well mean its other results. */
static void blame_or_doubt(const Pairing *pairing, const Judgement *judgement) {
    const Comparing *sides = pairing->sides;
    pairing->caveats->is_unproved = TRUE;
    if (!pairing->head->expect && !pairing->head->verify && !pairing->change.has_other_settings &&
        !judgement->may_be_drift) {
        blame_wrong_values(sides->check, sides->head->plan, &judgement->deviation, REASON_UNLIKE_BASE);
        return;
    }
    doubt(pairing, deviation_reason(REASON_OTHER_RESULTS, sides->head->plan, &judgement->deviation));
    pairing->caveats->does_other_work |=
        pairing->change.has_other_settings || pairing->change.has_other_range;
}

/* All that the base was held to in a buffer that varies is its verify(). */
static gboolean hold_to_verify(const Pairing *pairing, const void *found, GError **error) {
    g_autofree char *objection = NULL;
    if (!pairing->base->verify)
        doubt(pairing, about(REASON_RESULTS_VARY, pairing->head));
    else if (!pairing->sides->same_suite && !oracle_verify(pairing->base->verify, found, &objection, error))
        return FALSE;
    if (objection) {
        Reason *note = reason_new(REASON_FAILS_BASE_SUITE);
        note->next = with_text(about(REASON_REJECTED, pairing->base), "objection", objection);
        doubt(pairing, note);
    }
    return TRUE;
}

/* Atomics may put the same values in other places each time. */
static gboolean has_same_values(const Claim *claim) {
    g_autofree void *found = values_sorted(claim->buffer, claim->found);
    g_autofree void *expected = values_sorted(claim->buffer, claim->expected);
    return !values_compare(claim->buffer, found, expected, NULL, claim->tolerance).count;
}

static gboolean settle(const Pairing *pairing, const Claim *claim, GError **error) {
    Judgement judgement = judge_claim(claim);
    if (!judgement.deviation.mismatch.count) {
        if (values_are_mostly_not_finite(claim->buffer, claim->expected, claim->wanted))
            doubt(pairing, about(REASON_NOT_FINITE, pairing->head));
        else if (!pairing->base->expect)
            judge_note_drift(claim, pairing->sides->check);
        return TRUE;
    }
    Steadiness steadiness = pairing->base->expect ? STEADY : variation_of(pairing->variation, pairing->base);
    if (steadiness == UNSTEADY)
        return hold_to_verify(pairing, claim->found, error);
    if (steadiness == STEADY || !has_same_values(claim))
        blame_or_doubt(pairing, &judgement);
    return TRUE;
}

static gboolean has_fault_in(const Check *check, const Buffer *buffer) {
    for (guint i = 0; i < check->faults->len; i++)
        if (g_strcmp0(((const Fault *)check->faults->pdata[i])->buffer, buffer->name) == 0)
            return TRUE;
    return FALSE;
}

/* The tolerance is the base's, so a change cannot loosen it. */
static gboolean compare_buffer(const Pairing *pairing, GBytes *kept, GError **error) {
    const Comparing *sides = pairing->sides;
    const Buffer *base = pairing->base;
    const Expected *expected =
        base->expect ? oracle_expected(base->expect, error) : &(Expected){g_bytes_get_data(kept, NULL), NULL};
    if (!expected)
        return FALSE;
    const guint8 *wanted = base->expect ? sides->results->wanted[pairing->head->position] : NULL;
    Claim claim = {pairing->head,    sides->results->results[pairing->head->position],
                   expected->values, sides->same_suite ? wanted : expected->specified,
                   base->tolerance,  {{pairing->base_rounding, base}, {sides->rounding, pairing->head}}};
    return settle(pairing, &claim, error);
}

static void note_other_work(const Pairing *pairing, ReasonKind why, const Buffer *buffer) {
    Reason *note = reason_new(REASON_WORKLOAD_CHANGED);
    note->next = buffer ? about(why, buffer) : reason_new(why);
    doubt(pairing, note);
}

gboolean reference_compare(const Comparing *comparing, Caveats *caveats, GError **error) {
    const Plan *base = comparing->base->plan;
    g_autoptr(Rounding) rounding = rounding_new(comparing->base);
    g_autoptr(Variation) variation = variation_new(comparing->base, comparing->order);
    Pairing pairing = {comparing, rounding, variation, .caveats = caveats};
    if (!comparing->same_suite && !workload_compare(base, comparing->head->plan, &pairing.change, error))
        return FALSE;
    *caveats =
        (Caveats){.is_unchanged = comparing->order->same_launches && !pairing.change.has_other_settings,
                  .is_larger = pairing.change.is_larger};
    if (pairing.change.has_other_inputs || pairing.change.times_less)
        note_other_work(&pairing, pairing.change.has_other_inputs ? REASON_OTHER_INPUTS : REASON_TIMES_LESS,
                        NULL);
    g_autofree const Buffer **matches = plan_match_buffers(base, comparing->head->plan);
    guint compared = 0;
    for (guint i = 0; i < base->buffers->len; i++) {
        pairing.base = base->buffers->pdata[i];
        pairing.head = matches[i];
        g_autofree char *key = key_for(base, pairing.base);
        g_autoptr(GBytes) kept = stash_get(key);
        stash_drop(key);
        if (!is_result(pairing.base) || pairing.change.has_other_inputs || caveats->is_unchanged)
            continue;
        if (!pairing.head || !is_result(pairing.head))
            note_other_work(&pairing, REASON_OTHER_BUFFER, pairing.base);
        else if (!kept || has_fault_in(comparing->check, pairing.head))
            caveats->is_unproved = TRUE;
        else if (!compare_buffer(&pairing, kept, error))
            return FALSE;
        compared++;
    }
    caveats->is_unproved |= compared == 0 && !caveats->is_unchanged;
    return TRUE;
}
