#include "support/outcomes.h"

#include <string.h>

static char *summary_of(const json_t *fault) {
    static const char *const KEYS[] = {"kind", "buffer", "index", "count"};
    GString *summary = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
        const json_t *value = json_object_get(fault, KEYS[i]);
        if (json_is_integer(value))
            g_string_append_printf(summary, "%" JSON_INTEGER_FORMAT " ", json_integer_value(value));
        else
            g_string_append_printf(summary, "%s ", json_is_string(value) ? json_string_value(value) : "-");
    }
    return g_string_free(summary, FALSE);
}

static const json_t *find_fault(const json_t *faults, const char *wanted) {
    g_autofree char *start = g_strconcat(wanted, " ", NULL);
    for (size_t i = 0; i < json_array_size(faults); i++) {
        g_autofree char *summary = summary_of(json_array_get(faults, i));
        if (g_str_has_prefix(summary, start))
            return json_array_get(faults, i);
    }
    return NULL;
}

static gboolean is_met(const json_t *check, const Outcome *outcome) {
    const json_t *faults = json_object_get(check, "faults");
    const json_t *fault = outcome->fault ? find_fault(faults, outcome->fault) : NULL;
    if (g_strcmp0(json_get_text(check, "status"), outcome->status) != 0 ||
        (outcome->fault ? !fault : json_array_size(faults) > 0))
        return FALSE;
    g_auto(GStrv) notes = json_get_strv(check, "not_run");
    g_autofree char *all_notes = g_strjoinv("\n", notes);
    const char *texts[] = {json_get_text(fault, "message"), json_get_text(check, "reason"), all_notes};
    for (size_t i = 0; outcome->text && i < G_N_ELEMENTS(texts); i++)
        if (texts[i] && strstr(texts[i], outcome->text))
            return TRUE;
    return !outcome->text;
}

void assert_outcome(const Sandbox *box, const Outcome *outcome) {
    const json_t *check = sandbox_check(box, outcome->name, "head");
    if (!is_met(check, outcome))
        g_error("wanted %s, %s, \"%s\", not\n%s", outcome->status,
                outcome->fault ? outcome->fault : "no fault", outcome->text ? outcome->text : "",
                json_dumps(check, JSON_INDENT(2)));
}

void assert_each_outcome(const Sandbox *box, const Outcome *outcomes, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_outcome(box, &outcomes[i]);
}

void assert_all_clean(const Sandbox *box, const char *ending, size_t count) {
    const json_t *checks = json_object_get(box->json, "checks");
    size_t seen = 0;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const char *name = json_get_text(json_array_get(checks, i), "name");
        if (g_str_has_suffix(name, ending)) {
            assert_outcome(box, &(Outcome){name, "passed", NULL, NULL});
            seen++;
        }
    }
    g_assert_cmpuint(seen, ==, count);
}

const char *first_message(const Sandbox *box, const char *name) {
    const json_t *faults = json_object_get(sandbox_check(box, name, "head"), "faults");
    g_assert_cmpuint(json_array_size(faults), >, 0);
    return json_get_text(json_array_get(faults, 0), "message");
}
