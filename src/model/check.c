#include "model/check.h"

#include <string.h>

#include "support/error.h"
#include "support/names.h"

const char *const CHECK_STATUS_NAMES[] = {"passed", "failed", "known", "skipped", NULL};
const char *const FAULT_STANDING_NAMES[] = {"open", "expected", "known", NULL};

static void fault_free(gpointer data) {
    Fault *fault = data;
    g_free(fault->buffer);
    g_free(fault->message);
    g_free(fault);
}

Check *check_new(const char *name, Side side) {
    Check *check = g_new0(Check, 1);
    check->name = g_strdup(name);
    check->side = side;
    check->faults = g_ptr_array_new_with_free_func(fault_free);
    check->not_run = g_ptr_array_new_with_free_func(g_free);
    return check;
}

void check_free(Check *check) {
    g_free(check->name);
    g_free(check->reason);
    g_free(check->repeat);
    g_ptr_array_unref(check->faults);
    g_ptr_array_unref(check->not_run);
    g_free(check);
}

Fault *check_add_fault(Check *check, FaultKind kind, const char *buffer, const char *message) {
    Fault *fault = g_new0(Fault, 1);
    fault->kind = kind;
    fault->buffer = g_strdup(buffer);
    fault->message = g_utf8_make_valid(message, -1);
    g_ptr_array_add(check->faults, fault);
    check->status = STATUS_FAILED;
    return fault;
}

const Fault *check_find_fault(const Check *check, FaultKind kind, const char *buffer) {
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        if (fault->kind == kind && g_strcmp0(fault->buffer, buffer) == 0)
            return fault;
    }
    return NULL;
}

gboolean check_has_kind(const Check *check, FaultKind kind) {
    for (guint i = 0; i < check->faults->len; i++)
        if (((const Fault *)check->faults->pdata[i])->kind == kind)
            return TRUE;
    return FALSE;
}

gboolean check_has_run(const Check *check) {
    return check->status != STATUS_SKIPPED && !check_has_kind(check, FAULT_BUILD) &&
           !check_has_kind(check, FAULT_LAUNCH);
}

void check_conclude(Check *check, CheckStatus status, char *reason) {
    check->status = status;
    g_free(check->reason);
    check->reason = reason;
}

void check_not_run(Check *check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(check->not_run, note, g_str_equal, NULL))
        g_ptr_array_add(check->not_run, g_steal_pointer(&note));
}

static gboolean has_status(const Check *check, CheckStatus status) {
    return check && check->status == status;
}

static gboolean has_new_fault(const Check *base, const Check *head) {
    for (guint i = 0; i < head->faults->len; i++) {
        const Fault *fault = head->faults->pdata[i];
        if (fault->standing == STANDING_OPEN && !check_find_fault(base, fault->kind, fault->buffer))
            return TRUE;
    }
    return FALSE;
}

CheckChange check_change(const Check *base, const Check *head) {
    gboolean base_failed = has_status(base, STATUS_FAILED);
    if (has_status(head, STATUS_FAILED))
        return !base_failed || has_new_fault(base, head) ? CHANGE_NEWLY_FAILS : CHANGE_STILL_FAILS;
    if (has_status(head, STATUS_SKIPPED))
        return base && base->status != STATUS_SKIPPED ? CHANGE_NEWLY_SKIPPED : CHANGE_NONE;
    return (base_failed || has_status(base, STATUS_KNOWN)) && has_status(head, STATUS_PASSED) ? CHANGE_FIXED
                                                                                              : CHANGE_NONE;
}

static char *message_opening(const Check *check) {
    return g_strconcat(check->name, ": ", NULL);
}

static char *message_ending(const Check *check) {
    return check->repeat ? g_strconcat("\nTo repeat it: ", check->repeat, NULL) : g_strdup("");
}

static char *message_alone(const Check *check, const char *whole) {
    g_autofree char *opening = message_opening(check);
    g_autofree char *ending = message_ending(check);
    if (g_str_has_prefix(whole, opening))
        whole += strlen(opening);
    return g_strndup(whole, strlen(whole) - (g_str_has_suffix(whole, ending) ? strlen(ending) : 0));
}

static json_t *fault_to_json(const Check *check, const Fault *fault) {
    g_autofree char *opening = message_opening(check);
    g_autofree char *ending = message_ending(check);
    g_autofree char *message = g_strconcat(opening, fault->message, ending, NULL);
    return json_pack("{s:s, s:o, s:o, s:o, s:s, s:o}", "kind", FAULT_KIND_NAMES[fault->kind], "buffer",
                     json_from_text(fault->buffer), "index",
                     fault->has_index ? json_integer(fault->index) : json_null(), "count",
                     fault->count ? json_integer(fault->count) : json_null(), "standing",
                     FAULT_STANDING_NAMES[fault->standing], "message", json_from_text(message));
}

json_t *check_to_json(const Check *check) {
    json_t *faults = json_array();
    for (guint i = 0; i < check->faults->len; i++)
        json_array_append_new(faults, fault_to_json(check, check->faults->pdata[i]));
    json_t *not_run = json_array();
    for (guint i = 0; i < check->not_run->len; i++)
        json_array_append_new(not_run, json_from_text(check->not_run->pdata[i]));
    return json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:o}", "name", json_from_text(check->name), "side",
                     SIDE_NAMES[check->side], "status", CHECK_STATUS_NAMES[check->status], "faults", faults,
                     "not_run", not_run, "reason", json_from_text(check->reason), "repeat",
                     json_from_text(check->repeat));
}

static gboolean add_fault_from_json(Check *check, const json_t *json, GError **error) {
    int kind = names_find(FAULT_KIND_NAMES, json_get_text(json, "kind"));
    if (kind < 0)
        return fail(error, "a fault has no known \"kind\"");
    const char *whole = json_get_text(json, "message");
    g_autofree char *message = message_alone(check, whole ? whole : "");
    Fault *fault = check_add_fault(check, (FaultKind)kind, json_get_text(json, "buffer"), message);
    int standing = names_find(FAULT_STANDING_NAMES, json_get_text(json, "standing"));
    fault->standing = standing < 0 ? STANDING_OPEN : (FaultStanding)standing;
    fault->has_index = json_is_integer(json_object_get(json, "index"));
    fault->index = json_get_integer(json, "index");
    fault->count = json_get_integer(json, "count");
    return TRUE;
}

Check *check_from_json(const json_t *json, GError **error) {
    const char *name = json_get_text(json, "name");
    int status = names_find(CHECK_STATUS_NAMES, json_get_text(json, "status"));
    if (!name || status < 0)
        return fail_null(error, "a check needs a \"name\" and a known \"status\"");
    gboolean is_base = names_find(SIDE_NAMES, json_get_text(json, "side")) == SIDE_BASE;
    g_autoptr(Check) check = check_new(name, is_base ? SIDE_BASE : SIDE_HEAD);
    check->repeat = g_strdup(json_get_text(json, "repeat"));
    const json_t *faults = json_object_get(json, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        if (!add_fault_from_json(check, json_array_get(faults, i), error))
            return NULL;
    g_auto(GStrv) not_run = json_get_strv(json, "not_run");
    for (char **text = not_run; *text; text++)
        g_ptr_array_add(check->not_run, g_strdup(*text));
    check->status = (CheckStatus)status;
    check->reason = g_strdup(json_get_text(json, "reason"));
    return g_steal_pointer(&check);
}
