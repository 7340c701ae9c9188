#include "units/checking/failure.h"

#include "support/error.h"

enum { VECTOR_ALIGNMENT = 16, MAX_ALIGNMENT = 128 };

static gboolean is_case_failure(const GError *failure) {
    return failure->domain == CLGAUGE_ERROR && failure->code != ERROR_GENERAL;
}

static gboolean hangs_in_reverse(const GError *failure, const Beacon *beacon) {
    return failure->code == ERROR_TIMEOUT && beacon->stage == STAGE_REVERSED;
}

gboolean order_retreat(CheckOrder *order, const GError *failure, const Beacon *beacon) {
    if (!is_case_failure(failure))
        return FALSE;
    if (failure->code == ERROR_CRASH && beacon->is_tight && order->tight_alignment &&
        !*beacon->overrun_buffer) {
        guint wider = MAX(2 * order->tight_alignment, VECTOR_ALIGNMENT);
        order->tight_alignment = wider <= MAX_ALIGNMENT ? wider : 0;
        return TRUE;
    }
    if (beacon->stage == STAGE_PLAIN || order->probe_level == PROBE_NONE || hangs_in_reverse(failure, beacon))
        return FALSE;
    order->probe_level++;
    return TRUE;
}

static void blame_overrun(Check *check, const Beacon *beacon) {
    Reason *reason = with_text(with_text(reason_new(REASON_RUNAWAY), "activity", beacon->doing), "buffer",
                               beacon->overrun_buffer);
    Fault *fault = check_add_fault(check, FAULT_OUT_OF_BOUNDS, beacon->overrun_buffer,
                                   with_number(reason, "index", (double)beacon->overrun_index));
    fault->has_index = TRUE;
    fault->index = beacon->overrun_index;
}

static void blame_error(Check *check, const GError *failure, const Beacon *beacon) {
    static const struct {
        FaultKind kind;
        LikelyCause cause; /* where a kernel was running */
    } MEANINGS[] = {[ERROR_BUILD] = {FAULT_BUILD, LIKELY_NONE},
                    [ERROR_LAUNCH] = {FAULT_LAUNCH, LIKELY_NONE},
                    [ERROR_CRASH] = {FAULT_CRASH, LIKELY_WILD_ACCESS},
                    [ERROR_TIMEOUT] = {FAULT_TIMEOUT, LIKELY_ENDLESS_LOOP}};
    Reason *reason = reason_quoting(
        beacon->activity == ACTIVITY_TIMING ? REASON_ERROR_WHILE_TIMED : REASON_ERROR, failure->message);
    reason->cause = beacon->activity == ACTIVITY_LAUNCH ? MEANINGS[failure->code].cause : LIKELY_NONE;
    check_add_fault(check, MEANINGS[failure->code].kind, NULL, reason);
}

/* GLib and compilers abort where they get no memory, which says nothing about the kernel. */
static gboolean lacked_memory(const GError *failure) {
    return failure->code == ERROR_CRASH &&
           g_regex_match_simple("failed to allocate \\d+ bytes|std::bad_alloc|LLVM ERROR: out of memory",
                                failure->message, 0, 0);
}

gboolean check_absorb(Check *check, const GError *failure, const Beacon *beacon, GError **error) {
    if (!is_case_failure(failure))
        g_propagate_error(error, g_error_copy(failure));
    else if (failure->code == ERROR_UNFIT)
        check_conclude(check, STATUS_SKIPPED, reason_quoting(REASON_UNFIT, failure->message));
    else if (*beacon->overrun_buffer)
        blame_overrun(check, beacon);
    else if (lacked_memory(failure))
        check_conclude(check, STATUS_SKIPPED, reason_new(REASON_NO_HOST_MEMORY));
    else if (hangs_in_reverse(failure, beacon))
        check_add_fault(check, FAULT_RACE, NULL,
                        with_text(reason_new(REASON_HANGS_IN_REVERSE), "activity", beacon->doing));
    else
        blame_error(check, failure, beacon);
    return is_case_failure(failure);
}
