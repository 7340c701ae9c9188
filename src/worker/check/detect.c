#include "worker/check/detect.h"

#include <string.h>

#include "suite/contents.h"
#include "suite/traits.h"
#include "worker/check/apart.h"
#include "worker/check/causes.h"
#include "worker/check/image_bounds.h"
#include "worker/check/judge.h"
#include "worker/check/leftovers.h"
#include "worker/check/local_memory.h"
#include "worker/check/reference.h"
#include "worker/opencl/declared.h"

typedef struct {
    const Subject *subject;
    const CheckOrder *order;
    Check *check;
    Trial *trial;
    Snapshot *first;
    gboolean may_vary;
    Rounding *rounding;
    gboolean *is_fixed; /* by position: the result came out the same, bit for bit, under other poison */
    gboolean has_varied;
} Examination;

static gboolean expected_of(const Examination *exam, const Buffer *buffer, Expected *expected,
                            GError **error) {
    Oracle *oracle = subject_values(exam->subject, buffer)->expect;
    const Expected *given = oracle ? oracle_expected(oracle, error) : NULL;
    *expected = given ? *given : (Expected){0};
    return given || !oracle;
}

static gboolean take_first(Examination *exam, GError **error) {
    const Plan *plan = exam->subject->plan;
    exam->first = snapshot_take(plan, exam->trial, NULL);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        Expected expected;
        if (!expected_of(exam, buffer, &expected, error))
            return FALSE;
        exam->first->wanted[i] = g_memdup2(expected.specified, buffer->count);
        trial_leave_out_padding(exam->trial, buffer, &exam->first->wanted[i]);
    }
    return TRUE;
}

static gboolean find_unwritten(Examination *exam, const Buffer *buffer, GError **error) {
    Expected expected;
    if (!expected_of(exam, buffer, &expected, error))
        return FALSE;
    const void *results[] = {exam->first->results[buffer->position], trial_result(exam->trial, buffer)};
    guint64 poisons[] = {pattern_poison(buffer, PALETTE_NAN), pattern_poison(buffer, PALETTE_HIGH)};
    Mismatch unwritten =
        values_find_unwritten(buffer, results, poisons, &exam->first->wanted[buffer->position]);
    if (unwritten.count)
        blame_unwritten(exam->check, exam->subject->plan,
                        &(Deviation){buffer, unwritten, results[0], expected.values, NULL});
    return TRUE;
}

static void hold_to(const Examination *exam, const Buffer *buffer, const void *found, const void *expected) {
    Claim claim = {buffer,
                   found,
                   expected,
                   exam->first->wanted[buffer->position],
                   buffer->tolerance,
                   {{exam->rounding, buffer}}};
    Judgement judgement = judge_claim(&claim);
    if (judgement.deviation.mismatch.count)
        blame_wrong_values(exam->check, exam->subject->plan, &judgement.deviation, REASON_UNEXPECTED);
    else if (judgement.is_drift && !check_find_note(exam->check, REASON_DRIFT))
        judge_note_drift(&claim, exam->check);
}

static gboolean judge_values(const Examination *exam, const Buffer *buffer, const void *found,
                             GError **error) {
    Expected expected;
    if (!expected_of(exam, buffer, &expected, error))
        return FALSE;
    if (expected.values)
        hold_to(exam, buffer, found, expected.values);
    Oracle *verify = subject_values(exam->subject, buffer)->verify;
    g_autofree char *objection = NULL;
    if (verify && !oracle_verify(verify, found, &objection, error))
        return FALSE;
    if (objection)
        blame_objection(exam->check, exam->subject->plan, buffer, objection);
    return TRUE;
}

/* Judges the last run's results, or with `of_first` the first's. */
static gboolean judge_run(const Examination *exam, gboolean of_first, GError **error) {
    const Plan *plan = exam->subject->plan;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        const void *found =
            of_first && is_result(buffer) ? exam->first->results[i] : trial_result(exam->trial, buffer);
        if (found && !judge_values(exam, buffer, found, error))
            return FALSE;
    }
    return TRUE;
}

static Inquiry inquiry_of(const Examination *exam) {
    return (Inquiry){exam->subject->plan, exam->trial, exam->check, exam->first, exam->may_vary};
}

/* Whether results are already known to be unsteady, so that comparing more runs would tell nothing. */
static gboolean is_unsteady(const Examination *exam) {
    return trial_saw_breach(exam->trial) || check_has_kind(exam->check, FAULT_OUT_OF_BOUNDS) ||
           check_has_kind(exam->check, FAULT_UNINITIALIZED) || check_has_kind(exam->check, FAULT_RACE);
}

/* Whether a promise covers elements that the snapshot leaves out, so that equal snapshots prove nothing. */
static gboolean promises_more(const Examination *exam) {
    const Plan *plan = exam->subject->plan;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->role == ROLE_SCRATCH ? buffer->expect || buffer->verify
                                         : buffer->verify && exam->first->wanted[i])
            return TRUE;
    }
    return FALSE;
}

static gboolean judge_later_run(Examination *exam, const Conditions *conditions, GError **error) {
    if (is_unsteady(exam))
        return TRUE;
    gboolean differs = snapshot_differs(exam->first, exam->trial, TOLERANCE_EXACT, NULL);
    exam->has_varied |= differs;
    /* A kernel may rely on the alignment that buffers have in real use. */
    Conditions aligned = {.palette = conditions->palette};
    if (differs && exam->may_vary && conditions->tight_alignment) {
        conditions = &aligned;
        if (!trial_run(exam->trial, conditions, error))
            return FALSE;
    }
    if ((differs ? exam->may_vary : promises_more(exam)) && !judge_run(exam, FALSE, error))
        return FALSE;
    /* Where results may vary, a cause is sought only for those that are wrong. */
    Inquiry inquiry = inquiry_of(exam);
    return !differs || (exam->may_vary && exam->check->status == STATUS_PASSED) ||
           dependence_explain(&inquiry, conditions, error);
}

/* The other runs keep slices that share elements together, and cannot see one of them being left. */
static gboolean run_apart(const Examination *exam, GError **error) {
    if (!plan_shares_slices(exam->subject->plan))
        return TRUE;
    if (exam->order->probe_level == PROBE_NONE) {
        check_not_run(exam->check, reason_new(REASON_SLICES_SHARED));
        return TRUE;
    }
    Conditions conditions = {.parts_all = TRUE, .stage = STAGE_PROBE};
    if (!trial_run(exam->trial, &conditions, error))
        return FALSE;
    conditions.palette = PALETTE_HIGH;
    conditions.tight_alignment = exam->order->tight_alignment;
    return trial_run(exam->trial, &conditions, error);
}

/* The run that found nothing outside the images serves as the first, unless its build gives other results. */
static gboolean run_first_two(Examination *exam, const Conditions conditions[2], GError **error) {
    if (trial_ran_wrapped(exam->trial) && !exam->subject->wrapping) {
        if (!take_first(exam, error) || !trial_run(exam->trial, &conditions[1], error))
            return FALSE;
        if (!snapshot_differs(exam->first, exam->trial, TOLERANCE_EXACT, NULL))
            return TRUE;
        g_clear_pointer(&exam->first, snapshot_free);
    }
    return trial_run(exam->trial, &conditions[0], error) && take_first(exam, error) &&
           trial_run(exam->trial, &conditions[1], error);
}

static gboolean run_plain(Examination *exam, GError **error) {
    const Plan *plan = exam->subject->plan;
    const Conditions conditions[] = {
        {.palette = PALETTE_NAN}, {.palette = PALETTE_HIGH, .tight_alignment = exam->order->tight_alignment}};
    if (!run_first_two(exam, conditions, error))
        return FALSE;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        exam->is_fixed[i] =
            is_result(buffer) && !exam->may_vary &&
            memcmp(exam->first->results[i], trial_result(exam->trial, buffer), buffer_size(buffer)) == 0;
        if (buffer->role == ROLE_OUTPUT && !find_unwritten(exam, buffer, error))
            return FALSE;
    }
    if (!judge_run(exam, TRUE, error) || !judge_later_run(exam, &conditions[1], error))
        return FALSE;
    for (guint run = 2; run < 2 * plan->repeats && exam->check->status == STATUS_PASSED; run++)
        if (!trial_run(exam->trial, &conditions[run % 2], error) ||
            !judge_later_run(exam, &conditions[run % 2], error))
            return FALSE;
    return TRUE;
}

static gboolean run_on_leftovers(const Examination *exam, GError **error) {
    Inquiry inquiry = inquiry_of(exam);
    return exam->check->faults->len || is_unsteady(exam) ||
           leftovers_probe(&inquiry, exam->order->will_time, error);
}

static Reason *obstacle_to_reversal(const Examination *exam) {
    if (is_unsteady(exam) || exam->may_vary)
        return reason_new(is_unsteady(exam) ? REASON_ORDER_UNSTEADY : REASON_ORDER_MAY_VARY);
    if (plan_has_trait(exam->subject->plan, TRAIT_RENAMES_IDS))
        return reason_new(REASON_ORDER_RENAMED);
    return exam->order->probe_level == PROBE_NONE ? reason_new(REASON_ORDER_UNBUILT) : NULL;
}

static gboolean run_probes(const Examination *exam, GError **error) {
    if (!plan_has_source(exam->subject->plan)) {
        check_not_run(exam->check, reason_new(REASON_ORDER_NO_SOURCE));
        check_not_run(exam->check, reason_new(REASON_UNOPTIMISED_NO_SOURCE));
        return TRUE;
    }
    g_autoptr(Reason) obstacle = obstacle_to_reversal(exam);
    if (obstacle && !check_has_kind(exam->check, FAULT_RACE))
        check_not_run(exam->check, reasons_copy(obstacle));
    if (is_unsteady(exam) || exam->order->probe_level == PROBE_NONE)
        return TRUE;
    Inquiry inquiry = inquiry_of(exam);
    return dependence_probe(&inquiry, exam->order->tight_alignment, !obstacle, exam->order->probe_level,
                            error);
}

static gboolean has_open_results(const Examination *exam) {
    for (guint i = 0; i < exam->subject->plan->buffers->len; i++)
        if (exam->first->wanted[i] || ((const Buffer *)exam->subject->plan->buffers->pdata[i])->layout->used)
            return TRUE;
    return FALSE;
}

static void note_guards(const Examination *exam) {
    size_t alignment = MAX(exam->order->tight_alignment, padded_host_alignment(exam->subject->device));
    if (!trial_has_guards(exam->trial))
        check_not_run(exam->check, reason_new(REASON_NO_GUARD_PAGES));
    else if (exam->order->tight_alignment != 1 || alignment > 1)
        check_not_run(exam->check, reason_new(REASON_GUARD_NOT_TIGHT));
}

static void note_hidden_layouts(const Examination *exam) {
    const GPtrArray *calls = trial_calls(exam->trial);
    for (guint i = 0; i < calls->len; i++)
        if (calls->pdata[i] && declared_type_is_hidden(calls->pdata[i]))
            check_not_run(exam->check, reason_new(REASON_LAYOUT_HIDDEN));
}

/* With nothing to hold a result to, it is still worth telling that the launches compute nothing of use. */
static Reason *describe_open(const Examination *exam, const Buffer *buffer) {
    Reason *reason = with_text(reason_new(REASON_NO_EXPECTATION), "buffer", buffer->name);
    const void *result = exam->first->results[buffer->position];
    const void *before =
        buffer->fill ? fill_contents(subject_values(exam->subject, buffer)->fill, NULL) : NULL;
    g_autofree guint8 *changed =
        before ? values_find_wrong(buffer, result, before, NULL, TOLERANCE_EXACT) : NULL;
    if (changed && !memchr(changed, 1, buffer->count))
        return with_number(reason, "unchanged", 1);
    return values_are_mostly_not_finite(buffer, result,
                                        changed ? changed : exam->first->wanted[buffer->position])
               ? with_number(reason, "not_finite", 1)
               : reason;
}

static void note_open_values(const Examination *exam) {
    const Plan *plan = exam->subject->plan;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (is_result(buffer) && !buffer->expect && !buffer->verify)
            check_not_run(exam->check, describe_open(exam, buffer));
    }
}

/* A case that is the same on both sides has nothing to prove, and one with a base is judged against that. */
static void note_empty_results(const Examination *exam) {
    const Plan *plan = exam->subject->plan;
    if (exam->order->is_paired || exam->order->same_launches || exam->subject->side != SIDE_HEAD)
        return;
    for (guint i = 0; !exam->check->faults->len && i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (is_result(buffer) && !buffer->expect && !buffer->verify &&
            values_are_mostly_not_finite(buffer, exam->first->results[i], exam->first->wanted[i]))
            check_note(exam->check, with_text(reason_new(REASON_NOT_FINITE), "buffer", buffer->name));
    }
}

gboolean detect_faults(const Examined *examined, Answer *answer, GError **error) {
    Check *check = answer->check;
    Caveats *caveats = &answer->caveats;
    g_auto(ImageBounds) images = {.subject = examined->subject};
    const Subject *subject = &images.subject;
    const CheckOrder *order = examined->order;
    g_autoptr(Trial) trial = subject_fits(subject, error) ? trial_new(subject, check, error) : NULL;
    if (!trial || !image_bounds_check(&images, trial, order->probe_level, check, error))
        return FALSE;
    g_autoptr(Rounding) rounding = rounding_new(subject);
    g_autofree gboolean *is_fixed = g_new0(gboolean, subject->plan->buffers->len);
    Examination exam = {subject,  order,    check, trial, NULL, order->may_vary[subject->side],
                        rounding, is_fixed, FALSE};
    gboolean ran = run_apart(&exam, error) && run_plain(&exam, error) && run_on_leftovers(&exam, error) &&
                   run_probes(&exam, error);
    g_autoptr(Snapshot) first = exam.first;
    trial_blame_breaches(trial);
    if (!ran || !local_memory_check(subject, trial_calls(trial), check, error))
        return FALSE;
    causes_from_arguments(check, trial_calls(trial));
    note_guards(&exam);
    note_hidden_layouts(&exam);
    note_empty_results(&exam);
    answer->has_open_results = has_open_results(&exam);
    answer->was_seen_to_vary = exam.has_varied;
    for (guint i = 0; check->faults->len && i < subject->plan->buffers->len; i++)
        is_fixed[i] = FALSE;
    if (order->will_time)
        snapshot_keep_hashes(first, subject->side, is_fixed);
    if (order->is_paired && subject->side == SIDE_BASE)
        reference_keep(first, check);
    if (examined->base.plan && !reference_compare(&(Comparing){&examined->base, subject, first, rounding,
                                                               check, examined->same_suite, order},
                                                  caveats, error))
        return FALSE;
    if (!order->is_paired || (caveats->is_unproved && !check_count_faults(check, REASON_UNLIKE_BASE)))
        note_open_values(&exam);
    return TRUE;
}
