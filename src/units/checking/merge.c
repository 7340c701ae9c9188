#include "units/checking/merge.h"

static Fault *copy_fault(Check *check, const Fault *fault) {
    Fault *copy = check_add_fault(check, fault->kind, fault->buffer, reasons_copy(fault->reason));
    copy->has_index = fault->has_index;
    copy->index = fault->index;
    copy->count = fault->count;
    return copy;
}

static Fault *find_like(const Check *check, const Fault *fault) {
    return (Fault *)check_find_fault(check, fault->kind, fault->buffer);
}

static void copy_not_run(Check *check, const Check *other) {
    for (guint i = 0; i < other->not_run->len; i++)
        check_not_run(check, reasons_copy(other->not_run->pdata[i]));
}

void merge_findings(Check *check, const Check *other) {
    for (guint i = 0; i < other->faults->len; i++)
        if (!find_like(check, other->faults->pdata[i]))
            copy_fault(check, other->faults->pdata[i]);
    copy_not_run(check, other);
}

/* Another device may round otherwise, or lack what a kernel needs, so values and crashes stay with it. */
static gboolean holds_on_any_device(FaultKind kind) {
    return kind == FAULT_OUT_OF_BOUNDS || kind == FAULT_UNWRITTEN || kind == FAULT_INPUT_MODIFIED ||
           kind == FAULT_UNINITIALIZED || kind == FAULT_RACE;
}

void merge_from_cpu(Check *check, const Check *on_cpu) {
    for (guint i = 0; i < on_cpu->faults->len; i++) {
        const Fault *fault = on_cpu->faults->pdata[i];
        Fault *known = find_like(check, fault);
        if (!holds_on_any_device(fault->kind) || (known && (known->has_index || !fault->has_index)))
            continue;
        if (known)
            g_ptr_array_remove(check->faults, known);
        with_number(copy_fault(check, fault)->reason, "on_cpu", 1);
    }
    if (!check_has_run(on_cpu) || check_has_kind(on_cpu, FAULT_CRASH) ||
        check_has_kind(on_cpu, FAULT_TIMEOUT))
        return;
    for (guint i = check->not_run->len; i-- > 0;)
        if (((const Reason *)check->not_run->pdata[i])->kind == REASON_NO_GUARD_PAGES)
            g_ptr_array_remove_index(check->not_run, i);
}

/* The device counts every element that a stray access reaches, so its account stays and gains the line. For
 * the rest the simulator's is the more exact. */
static void refine(Fault *known, const Fault *simulated) {
    const json_t *facts = simulated->reason->facts;
    if (known->kind != FAULT_OUT_OF_BOUNDS || !known->has_index) {
        reasons_free(known->reason);
        known->reason = reasons_copy(simulated->reason);
        known->index = known->has_index ? known->index : simulated->index;
        known->has_index |= simulated->has_index;
    } else if (!json_object_get(known->reason->facts, "line")) {
        json_object_set(known->reason->facts, "file", json_object_get(facts, "file"));
        json_object_set(known->reason->facts, "line", json_object_get(facts, "line"));
    }
}

static gboolean is_symptom(const Fault *fault, const Check *simulated) {
    if (fault->kind == FAULT_OUT_OF_BOUNDS)
        return check_count_faults(simulated, REASON_MISALIGNED) > 0;
    return !find_like(simulated, fault) && (fault->kind == FAULT_WRONG_VALUE || fault->kind == FAULT_RACE ||
                                            fault->kind == FAULT_CRASH || fault->kind == FAULT_TIMEOUT);
}

/* To the device, all results that vary are a race. Where the simulator finds another cause and no race, they
 * were none. */
void merge_simulated(Check *check, const Check *simulated) {
    guint causes = 0;
    for (guint i = 0; i < simulated->faults->len; i++) {
        const Fault *fault = simulated->faults->pdata[i];
        Fault *known = find_like(check, fault);
        if (known)
            refine(known, fault);
        /* In the simulator, a write beyond an image's edge lands on a pixel of the next row. */
        if (known || (fault->kind == FAULT_RACE && fault->buffer &&
                      check_find_fault(check, FAULT_OUT_OF_BOUNDS, fault->buffer)))
            continue;
        copy_fault(check, fault);
        g_ptr_array_insert(check->faults, (gint)causes++,
                           g_ptr_array_steal_index(check->faults, check->faults->len - 1));
    }
    for (guint i = check->faults->len; causes && i-- > causes;) {
        Fault *fault = check->faults->pdata[i];
        if (fault->kind == FAULT_RACE && !check_has_kind(simulated, FAULT_RACE))
            g_ptr_array_remove_index(check->faults, i);
        else if (is_symptom(fault, simulated) && fault->reason->cause)
            fault->reason->cause = LIKELY_FAULT_ABOVE;
    }
    copy_not_run(check, simulated);
}
