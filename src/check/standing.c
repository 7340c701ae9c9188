#include "check/standing.h"

#include <string.h>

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

/* Lost updates, divergent barriers, and local or private memory that was never written do not show natively.
 */
static gboolean may_take_deep(const Check *check, const ExpectedFault *expected) {
    if (check_has_kind(check, expected->kind) || check_has_kind(check, FAULT_BUILD) ||
        check_has_kind(check, FAULT_LAUNCH))
        return FALSE;
    return expected->kind == FAULT_RACE || expected->kind == FAULT_BARRIER_DIVERGENCE ||
           (expected->kind == FAULT_UNINITIALIZED && !expected->buffer);
}

static char *describe_miss(const ExpectedFault *expected) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the expected fault was not found: %s", FAULT_KIND_NAMES[expected->kind]);
    if (expected->buffer)
        g_string_append_printf(text, " in %s", expected->buffer);
    if (expected->has_index)
        g_string_append_printf(text, ", index %" G_GINT64_FORMAT, expected->index);
    if (expected->has_count)
        g_string_append_printf(text, ", count %" G_GINT64_FORMAT, expected->count);
    return g_string_free(text, FALSE);
}

static void conclude(Check *check, CheckStatus status, char *reason) {
    check->status = status;
    g_free(check->reason);
    check->reason = reason;
}

static void settle_control(Check *check, const GArray *expectations, gboolean deep) {
    check->status = STATUS_PASSED;
    for (guint i = 0; i < expectations->len; i++) {
        const ExpectedFault *expected = &g_array_index(expectations, ExpectedFault, i);
        if (was_found(check, expected))
            continue;
        if (deep || !may_take_deep(check, expected)) {
            conclude(check, STATUS_FAILED, describe_miss(expected));
            return;
        }
        conclude(check, STATUS_SKIPPED,
                 g_strdup_printf("finding this %s takes --deep", FAULT_KIND_NAMES[expected->kind]));
    }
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
        conclude(check, STATUS_KNOWN, g_strdup(last->reason));
}

void standing_settle(Check *check, const Plan *plan, const json_t *device, gboolean deep) {
    if (check->status == STATUS_SKIPPED)
        return;
    if (plan->expected_faults->len)
        settle_control(check, plan->expected_faults, deep);
    if (check->status == STATUS_FAILED)
        excuse_faults(check, plan->known_faults, device);
}

gboolean standing_allows_timing(const Check *check) {
    /* Timing has plain buffers and does not restore inputs. */
    static const FaultKind UNSAFE[] = {FAULT_OUT_OF_BOUNDS, FAULT_INPUT_MODIFIED, FAULT_BARRIER_DIVERGENCE,
                                       FAULT_CRASH,         FAULT_TIMEOUT,        FAULT_BUILD,
                                       FAULT_LAUNCH};
    for (size_t i = 0; i < G_N_ELEMENTS(UNSAFE); i++)
        if (check_has_kind(check, UNSAFE[i]))
            return FALSE;
    return check->status == STATUS_KNOWN || (check->status == STATUS_PASSED && check->faults->len == 0);
}
