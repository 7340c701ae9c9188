#include "support/tracked.h"

#include "report/cell.h"

void commit_tagged(Sandbox *box, const char *tag) {
    sandbox_commit(box, tag);
    sandbox_expect(box, 0, "git tag %s", tag);
}

void commit_work(Sandbox *box, const char *tag, int work) {
    project_set_work(box, ".", work);
    commit_tagged(box, tag);
}

void commit_notes(Sandbox *box, const char *tag) {
    sandbox_write(box, "NOTES", tag);
    commit_tagged(box, tag);
}

static const json_t *find_entry(const Sandbox *box, const char *list, const char *key, const char *value) {
    const json_t *entries = json_object_get(box->json, list);
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (g_strcmp0(json_get_text(json_array_get(entries, i), key), value) == 0)
            return json_array_get(entries, i);
    return NULL;
}

const json_t *tracked_series(const Sandbox *box, const char *name) {
    return find_entry(box, "series", "name", name);
}

const json_t *tracked_point(const Sandbox *box, const char *name, size_t position) {
    const json_t *point = json_array_get(json_object_get(tracked_series(box, name), "points"), position);
    g_assert_nonnull(point);
    return point;
}

double tracked_index(const Sandbox *box, const char *name, size_t position) {
    return json_get_number(tracked_point(box, name, position), "index");
}

static const char *word_for(const json_t *point) {
    const char *verdict = json_get_text(point, "verdict");
    if (!g_str_equal(verdict, "same") && !g_str_equal(verdict, "unsure"))
        return verdict;
    return json_get_flag(point, "measured") ? "." : "=";
}

void assert_series(const Sandbox *box, const char *name, gboolean events, const char *expected) {
    const json_t *items = json_object_get(tracked_series(box, name), events ? "events" : "points");
    g_assert_nonnull(items);
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const json_t *commit = find_entry(box, "commits", "commit", json_get_text(item, "commit"));
        if (events)
            append_item(words, " ", "%s@%s", json_get_text(item, "kind"), json_get_text(commit, "subject"));
        else
            append_item(words, " ", "%s", word_for(item));
    }
    g_assert_cmpstr(words->str, ==, expected);
}

gint64 stored_number(Sandbox *box, const char *sql) {
    sandbox_expect(box, 0, "sqlite3 -init /dev/null results/clgauge.db \"%s\"", sql);
    return g_ascii_strtoll(box->out, NULL, 10);
}
