#include "units/checking/promises.h"

#include <math.h>
#include <string.h>

#include "protocol/messages.h"

static gboolean was_found(const Check *check, const ExpectedFault *expected) {
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        if (fault->kind == expected->kind &&
            (!expected->buffer || g_strcmp0(expected->buffer, fault->buffer) == 0) &&
            (!expected->has_index || (fault->has_index && fault->index == expected->index)) &&
            (!expected->has_count || fault->count == expected->count))
            return TRUE;
    }
    return FALSE;
}

/* Without guard pages a read shows only where it changes a result, and then its index is unknown. */
static gboolean may_be_unseen_read(const Check *check, const ExpectedFault *expected) {
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        if (fault->kind == FAULT_OUT_OF_BOUNDS && fault->has_index)
            return FALSE;
    }
    return !expected->has_count;
}

/* The depth after which a fault that was not found is known to be absent. */
static Depth depth_needed(const Check *check, const json_t *device, const ExpectedFault *expected) {
    if (!check_has_run(check))
        return DEPTH_NATIVE;
    if (expected->kind == FAULT_OUT_OF_BOUNDS && !description_is_cpu(device) &&
        may_be_unseen_read(check, expected))
        return DEPTH_ACCESSES;
    if (check_has_kind(check, expected->kind))
        return DEPTH_NATIVE;
    switch (expected->kind) {
    case FAULT_UNINITIALIZED:
        return DEPTH_FULL;
    case FAULT_OUT_OF_BOUNDS:
        return !expected->buffer ? DEPTH_ACCESSES : DEPTH_NATIVE;
    case FAULT_RACE:
    case FAULT_UNDEFINED:
    case FAULT_BARRIER_DIVERGENCE:
        return DEPTH_ACCESSES;
    default:
        return DEPTH_NATIVE;
    }
}

static Reason *missed(const ExpectedFault *expected, ReasonKind kind) {
    Reason *reason = with_text(with_text(reason_new(kind), "fault", FAULT_KIND_NAMES[expected->kind]),
                               "buffer", expected->buffer);
    with_number(reason, "index", expected->has_index ? (double)expected->index : NAN);
    return with_number(reason, "count", expected->has_count ? (double)expected->count : NAN);
}

static void settle_control(Check *check, const Plan *plan, const json_t *device, Depth depth) {
    const ExpectedFault *unseen = NULL;
    for (guint i = 0; i < plan->expected_faults->len; i++) {
        const ExpectedFault *expected = &g_array_index(plan->expected_faults, ExpectedFault, i);
        if (was_found(check, expected))
            continue;
        if (depth >= depth_needed(check, device, expected)) {
            check_conclude(check, STATUS_FAILED, missed(expected, REASON_CONTROL_MISSED));
            return;
        }
        unseen = expected;
    }
    check->status = STATUS_PASSED;
    if (unseen)
        check_conclude(
            check, STATUS_SKIPPED,
            missed(unseen, depth == DEPTH_EDGES ? REASON_CONTROL_NEEDS_DEEP : REASON_CONTROL_UNSIMULATED));
    for (guint i = 0; i < check->faults->len; i++)
        ((Fault *)check->faults->pdata[i])->standing = STANDING_EXPECTED;
}

static gboolean names_device(const char *text, const json_t *device) {
    static const char *const KEYS[] = {"name", "type", "platform", "runtime", "driver"};
    for (size_t i = 0; text && i < G_N_ELEMENTS(KEYS); i++) {
        const char *value = json_get_text(device, KEYS[i]);
        if (value && strcasestr(value, text))
            return TRUE;
    }
    return !text;
}

static const KnownFault *find_excuse(const Fault *fault, const GArray *known_faults, const json_t *device) {
    for (guint i = 0; i < known_faults->len; i++) {
        const KnownFault *known = &g_array_index(known_faults, KnownFault, i);
        if (known->kind == fault->kind && names_device(known->device, device))
            return known;
    }
    return NULL;
}

static void excuse_faults(Check *check, const GArray *known_faults, const json_t *device) {
    const KnownFault *last = NULL;
    gboolean all_known = TRUE;
    for (guint i = 0; i < check->faults->len; i++) {
        Fault *fault = check->faults->pdata[i];
        const KnownFault *known = find_excuse(fault, known_faults, device);
        if (known) {
            fault->standing = STANDING_KNOWN;
            last = known;
        }
        all_known &= known != NULL;
    }
    if (last && all_known)
        check_conclude(check, STATUS_KNOWN, reason_quoting(REASON_EXCUSED, last->reason));
}

void promises_settle(Check *check, const Plan *plan, const json_t *device, Depth depth) {
    if (check->status == STATUS_SKIPPED)
        return;
    if (plan->expected_faults->len)
        settle_control(check, plan, device, depth);
    if (check->status == STATUS_FAILED)
        excuse_faults(check, plan->known_faults, device);
}

gboolean check_allows_timing(const Check *check) {
    /* Timing has plain buffers and does not restore inputs. */
    static const FaultKind UNSAFE[] = {FAULT_OUT_OF_BOUNDS, FAULT_INPUT_MODIFIED, FAULT_BARRIER_DIVERGENCE,
                                       FAULT_CRASH,         FAULT_TIMEOUT,        FAULT_BUILD,
                                       FAULT_LAUNCH};
    for (size_t i = 0; i < G_N_ELEMENTS(UNSAFE); i++)
        if (check_has_kind(check, UNSAFE[i]))
            return FALSE;
    return check->status == STATUS_KNOWN || (check->status == STATUS_PASSED && check->faults->len == 0);
}
