#include "worker/check/detect.h"

#include "model/workload.h"
#include "suite/contents.h"
#include "suite/reach.h"
#include "support/stash.h"
#include "worker/check/local_memory.h"
#include "worker/check/workload.h"

typedef struct {
    const Subject *subject;
    const CheckOrder *order;
    Check *check;
    Trial *trial;
    Snapshot *first;
    gboolean may_vary;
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

static void hold_to(const Examination *exam, const Buffer *buffer, const void *found, const void *expected,
                    ReasonKind source) {
    Mismatch wrong =
        values_compare(buffer, found, expected, exam->first->wanted[buffer->position], buffer->tolerance);
    if (wrong.count)
        blame_wrong_values(exam->check, exam->subject->plan,
                           &(Deviation){buffer, wrong, found, expected, NULL}, source);
}

static gboolean judge_values(const Examination *exam, const Buffer *buffer, const void *found,
                             GError **error) {
    Expected expected;
    if (!expected_of(exam, buffer, &expected, error))
        return FALSE;
    if (expected.values)
        hold_to(exam, buffer, found, expected.values, REASON_UNEXPECTED);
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

static gboolean judge_later_run(const Examination *exam, const Conditions *conditions, GError **error) {
    if (is_unsteady(exam))
        return TRUE;
    gboolean differs = snapshot_differs(exam->first, exam->trial, TOLERANCE_EXACT, NULL);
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

static gboolean run_plain(Examination *exam, GError **error) {
    const Plan *plan = exam->subject->plan;
    const Conditions conditions[] = {
        {.palette = PALETTE_NAN}, {.palette = PALETTE_HIGH, .tight_alignment = exam->order->tight_alignment}};
    if (!trial_run(exam->trial, &conditions[0], error) || !take_first(exam, error) ||
        !trial_run(exam->trial, &conditions[1], error))
        return FALSE;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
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

static Reason *obstacle_to_reversal(const Examination *exam) {
    if (is_unsteady(exam) || exam->may_vary)
        return reason_new(is_unsteady(exam) ? REASON_ORDER_UNSTEADY : REASON_ORDER_MAY_VARY);
    if (plan_renames_ids(exam->subject->plan))
        return reason_new(REASON_ORDER_RENAMED);
    return exam->order->probe_level == PROBE_NONE ? reason_new(REASON_ORDER_UNBUILT) : NULL;
}

static gboolean run_probes(const Examination *exam, GError **error) {
    g_autoptr(Reason) obstacle = obstacle_to_reversal(exam);
    if (obstacle && !check_has_kind(exam->check, FAULT_RACE))
        check_not_run(exam->check, reasons_copy(obstacle));
    if (is_unsteady(exam) || exam->order->probe_level == PROBE_NONE)
        return TRUE;
    Inquiry inquiry = inquiry_of(exam);
    return dependence_probe(&inquiry, exam->order->tight_alignment, !obstacle, exam->order->probe_level,
                            error);
}

static void note_guards(const Examination *exam) {
    size_t alignment = MAX(exam->order->tight_alignment, padded_host_alignment(exam->subject->device));
    if (!trial_has_guards(exam->trial))
        check_not_run(exam->check, reason_new(REASON_NO_GUARD_PAGES));
    else if (exam->order->tight_alignment != 1 || alignment > 1)
        check_not_run(exam->check, reason_new(REASON_GUARD_NOT_TIGHT));
}

static void use_reference(const Examination *exam, const Buffer *buffer, const json_t *workload) {
    const CheckOrder *order = exam->order;
    g_autofree char *key =
        g_strdup_printf("reference\n%s\n%s\n%d", exam->check->name, buffer->name, buffer->type);
    const void *result = exam->first->results[buffer->position];
    if (order->is_paired && exam->check->side == SIDE_BASE && !exam->may_vary &&
        exam->check->status == STATUS_PASSED) {
        stash_put(key, result, buffer_size(buffer));
        return;
    }
    g_autoptr(GBytes) reference = order->is_paired && exam->check->side == SIDE_HEAD ? stash_get(key) : NULL;
    stash_drop(key);
    if (reference && g_bytes_get_size(reference) == buffer_size(buffer) && !exam->may_vary &&
        (!order->base_workload || workload_identical(order->base_workload, workload)))
        hold_to(exam, buffer, result, g_bytes_get_data(reference, NULL), REASON_UNLIKE_BASE);
    else
        check_not_run(exam->check, with_text(reason_new(REASON_NO_EXPECTATION), "buffer", buffer->name));
}

static void use_references(const Examination *exam, const json_t *workload) {
    const Plan *plan = exam->subject->plan;
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (is_result(buffer) && !buffer->expect && !buffer->verify)
            use_reference(exam, buffer, workload);
    }
}

gboolean detect_faults(const Subject *subject, const CheckOrder *order, Check *check, json_t **workload,
                       GError **error) {
    g_autoptr(Trial) trial = subject_fits(subject, error) ? trial_new(subject, check, error) : NULL;
    if (!trial)
        return FALSE;
    Examination exam = {subject, order, check, trial, NULL, plan_reaches(subject->plan, FEATURE_VARYING)};
    gboolean ran = run_plain(&exam, error) && run_probes(&exam, error);
    g_autoptr(Snapshot) first = exam.first;
    trial_blame_breaches(trial);
    if (!ran || !local_memory_check(subject, trial_calls(trial), check, error))
        return FALSE;
    note_guards(&exam);
    if (workload && !(*workload = workload_describe(subject, first, error)))
        return FALSE;
    use_references(&exam, workload ? *workload : NULL);
    return TRUE;
}
