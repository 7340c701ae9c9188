#include "model/check.h"

#include "support/error.h"
#include "support/names.h"

const char *const CHECK_STATUS_NAMES[] = {"passed", "failed", "known", "skipped", NULL};
const char *const FAULT_STANDING_NAMES[] = {"open", "expected", "known", NULL};

static void fault_free(gpointer data) {
    Fault *fault = data;
    g_free(fault->buffer);
    reasons_free(fault->reason);
    g_free(fault);
}

Check *check_new(const char *name, Side side) {
    Check *check = g_new0(Check, 1);
    check->name = g_strdup(name);
    check->side = side;
    check->faults = g_ptr_array_new_with_free_func(fault_free);
    check->not_run = g_ptr_array_new_with_free_func((GDestroyNotify)reasons_free);
    check->notes = g_ptr_array_new_with_free_func((GDestroyNotify)reasons_free);
    return check;
}

void check_free(Check *check) {
    g_free(check->name);
    reasons_free(check->reason);
    g_free(check->repeat);
    g_ptr_array_unref(check->faults);
    g_ptr_array_unref(check->not_run);
    g_ptr_array_unref(check->notes);
    g_free(check);
}

Check *check_copy(const Check *check, Side side) {
    g_autoptr(json_t) json = check_to_json(check);
    Check *copy = check_from_json(json, NULL);
    copy->side = side;
    return copy;
}

Fault *check_add_fault(Check *check, FaultKind kind, const char *buffer, Reason *reason) {
    Fault *fault = g_new0(Fault, 1);
    fault->kind = kind;
    fault->buffer = g_strdup(buffer);
    fault->reason = reason;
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

guint check_count_faults(const Check *check, ReasonKind shown_by) {
    guint count = 0;
    for (guint i = 0; i < check->faults->len; i++)
        count += reasons_find(((const Fault *)check->faults->pdata[i])->reason, shown_by) != NULL;
    return count;
}

gboolean check_has_run(const Check *check) {
    return check->status != STATUS_SKIPPED && !check_has_kind(check, FAULT_BUILD) &&
           !check_has_kind(check, FAULT_LAUNCH);
}

void check_conclude(Check *check, CheckStatus status, Reason *reason) {
    check->status = status;
    reasons_free(check->reason);
    check->reason = reason;
}

static gboolean same_reasons(gconstpointer first, gconstpointer second) {
    const Reason *a = first;
    const Reason *b = second;
    return a && b ? a->kind == b->kind && json_equal(a->facts, b->facts) && same_reasons(a->next, b->next)
                  : a == b;
}

static void add_once(GPtrArray *lists, Reason *list) {
    if (g_ptr_array_find_with_equal_func(lists, list, same_reasons, NULL))
        reasons_free(list);
    else
        g_ptr_array_add(lists, list);
}

void check_not_run(Check *check, Reason *reason) {
    add_once(check->not_run, reason);
}

void check_note(Check *check, Reason *note) {
    add_once(check->notes, note);
}

static const Reason *find_list(const GPtrArray *lists, ReasonKind kind) {
    for (guint i = 0; i < lists->len; i++)
        if (((const Reason *)lists->pdata[i])->kind == kind)
            return lists->pdata[i];
    return NULL;
}

gboolean check_lacks(const Check *check, ReasonKind why) {
    return find_list(check->not_run, why) != NULL;
}

const Reason *check_find_note(const Check *check, ReasonKind kind) {
    return check ? find_list(check->notes, kind) : NULL;
}

Reason *fault_explaining(ReasonKind kind, const Fault *fault) {
    Reason *note = with_text(reason_new(kind), "fault", FAULT_KIND_NAMES[fault->kind]);
    note->next = reasons_copy(fault->reason);
    return note;
}

/* Where results are a matter of chance, so are the counts. */
gboolean fault_has_grown(const Check *base, const Fault *before, const Fault *now) {
    return now->count > before->count && !check_has_kind(base, FAULT_RACE);
}

const Fault *check_new_fault(const Check *base, const Check *head) {
    for (guint i = 0; i < head->faults->len; i++) {
        const Fault *fault = head->faults->pdata[i];
        const Fault *before = base ? check_find_fault(base, fault->kind, fault->buffer) : NULL;
        if (fault->standing == STANDING_OPEN && (!before || fault_has_grown(base, before, fault)))
            return fault;
    }
    return NULL;
}

CheckChange check_change(const Check *base, const Check *head) {
    gboolean base_failed = check_is(base, STATUS_FAILED);
    if (check_is(head, STATUS_FAILED))
        return !base_failed || check_new_fault(base, head) ? CHANGE_NEWLY_FAILS : CHANGE_STILL_FAILS;
    if (check_is(head, STATUS_SKIPPED))
        return base && base->status != STATUS_SKIPPED ? CHANGE_NEWLY_SKIPPED : CHANGE_NONE;
    return (base_failed || check_is(base, STATUS_KNOWN)) && check_is(head, STATUS_PASSED) ? CHANGE_FIXED
                                                                                          : CHANGE_NONE;
}

static json_t *fault_to_json(const Fault *fault) {
    return json_pack("{s:s, s:o, s:o, s:o, s:s, s:o}", "kind", FAULT_KIND_NAMES[fault->kind], "buffer",
                     json_from_text(fault->buffer), "index",
                     fault->has_index ? json_integer(fault->index) : json_null(), "count",
                     fault->count ? json_integer(fault->count) : json_null(), "standing",
                     FAULT_STANDING_NAMES[fault->standing], "reasons", reasons_to_json(fault->reason));
}

static json_t *lists_to_json(const GPtrArray *lists) {
    json_t *array = json_array();
    for (guint i = 0; i < lists->len; i++)
        json_array_append_new(array, reasons_to_json(lists->pdata[i]));
    return array;
}

json_t *check_to_json(const Check *check) {
    json_t *faults = json_array();
    for (guint i = 0; i < check->faults->len; i++)
        json_array_append_new(faults, fault_to_json(check->faults->pdata[i]));
    return json_pack("{s:o, s:s, s:s, s:o, s:o, s:o, s:o, s:o}", "name", json_from_text(check->name), "side",
                     SIDE_NAMES[check->side], "status", CHECK_STATUS_NAMES[check->status], "faults", faults,
                     "not_run_reasons", lists_to_json(check->not_run), "note_reasons",
                     lists_to_json(check->notes), "reasons", reasons_to_json(check->reason), "repeat",
                     json_from_text(check->repeat));
}

static void lists_from_json(GPtrArray *lists, const json_t *reasons, const json_t *words) {
    for (size_t i = 0; i < MAX(json_array_size(reasons), json_array_size(words)); i++) {
        Reason *list =
            reasons_from_json(json_array_get(reasons, i), json_string_value(json_array_get(words, i)));
        if (list)
            g_ptr_array_add(lists, list);
    }
}

static gboolean add_fault_from_json(Check *check, const json_t *json, GError **error) {
    int kind = names_find(FAULT_KIND_NAMES, json_get_text(json, "kind"));
    if (kind < 0)
        return fail(error, "a fault has no known \"kind\"");
    Reason *reason = reasons_from_json(json_object_get(json, "reasons"), json_get_text(json, "message"));
    Fault *fault = check_add_fault(check, (FaultKind)kind, json_get_text(json, "buffer"),
                                   reason ? reason : reason_new(REASON_TEXT));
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
    lists_from_json(check->not_run, json_object_get(json, "not_run_reasons"),
                    json_object_get(json, "not_run"));
    lists_from_json(check->notes, json_object_get(json, "note_reasons"), json_object_get(json, "notes"));
    check_conclude(check, (CheckStatus)status,
                   reasons_from_json(json_object_get(json, "reasons"), json_get_text(json, "reason")));
    return g_steal_pointer(&check);
}
