#include "units/checking/doubts.h"

/* The first fault that the head's suite excuses, and that the base has not, or has less of. */
static const Fault *find_newly_excused(const Check *base, const Check *head) {
    for (guint i = 0; i < head->faults->len; i++) {
        const Fault *fault = head->faults->pdata[i];
        const Fault *before = check_find_fault(base, fault->kind, fault->buffer);
        /* A control that was one before may break in whatever way it likes. */
        gboolean was_control = base->status == STATUS_PASSED && base->faults->len;
        if (fault->standing != STANDING_OPEN && !was_control &&
            (!before || fault_has_grown(base, before, fault)))
            return fault;
    }
    return NULL;
}

void doubts_from_checks(Unit *unit) {
    const Check *base = unit->checks[SIDE_BASE];
    Check *head = unit->checks[SIDE_HEAD];
    CheckChange change = check_change(base, head);
    const Fault *excused = find_newly_excused(base, head);
    for (guint i = 0; i < head->faults->len; i++) {
        Fault *fault = head->faults->pdata[i];
        const Fault *before = check_find_fault(base, fault->kind, fault->buffer);
        if (before && before->count && fault_has_grown(base, before, fault))
            reasons_add(&fault->reason,
                        with_number(reason_new(REASON_GROWN), "count", (double)before->count));
    }
    if (change == CHANGE_NEWLY_FAILS)
        return;
    if (excused)
        check_note(head, fault_explaining(REASON_NEWLY_EXCUSED, excused));
    gboolean stays_known = base->status == STATUS_KNOWN && head->status == STATUS_KNOWN;
    if (change == CHANGE_STILL_FAILS || (stays_known && unit->caveats.is_unproved))
        check_note(head, reason_new(REASON_FAILS_EITHER_WAY));
    else if (change == CHANGE_FIXED && !check_has_run(base) && base->faults->len)
        check_note(head, fault_explaining(REASON_BASE_DID_NOT_RUN, base->faults->pdata[0]));
    if (check_lacks(head, REASON_SIMULATOR_FAILED) && check_has_run(base) &&
        !check_lacks(base, REASON_SIMULATOR_FAILED))
        check_note(head, reason_new(REASON_NO_LONGER_SIMULATED));
    const Reason *state = check_find_note(head, REASON_KEEPS_STATE);
    if (state && !check_find_note(base, REASON_KEEPS_STATE))
        check_note(head, with_text(reason_new(REASON_NEW_LEFTOVERS), "buffer",
                                   json_get_text(state->facts, "buffer")));
}
