#include "history/roster.h"

#include <math.h>

static const char *keep_text(Roster *roster, const char *text) {
    return text ? g_string_chunk_insert_const(roster->texts, text) : NULL;
}

RowState *roster_row(Roster *roster, const char *name) {
    RowState *row = g_hash_table_lookup(roster->by_name, name);
    if (row)
        return row;
    row = g_new(RowState, 1);
    *row = (RowState){.name = keep_text(roster, name), .last = NO_BASE, .good = NO_BASE};
    g_ptr_array_add(roster->rows, row);
    g_hash_table_insert(roster->by_name, (gpointer)row->name, row);
    return row;
}

Roster *roster_new(const Lab *lab, const History *history) {
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){lab,
                       history,
                       NO_BASE,
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_array_new(FALSE, FALSE, sizeof(LinkRecord)),
                       g_string_chunk_new(1024)};
    for (guint i = 0; i < history->trails->len; i++) {
        const Trail *trail = history->trails->pdata[i];
        roster_row(roster, trail->name)->stored = trail->links;
    }
    return roster;
}

void roster_free(Roster *roster) {
    g_ptr_array_unref(roster->rows);
    g_hash_table_unref(roster->by_name);
    g_array_unref(roster->pending);
    g_string_chunk_free(roster->texts);
    g_free(roster);
}

static void pass(RowState *row, int position, LinkKind kind, Verdict verdict, const char *note) {
    row->last = position;
    row->good = kind == LINK_UNTIMED ? row->good : position;
    row->kind = kind;
    row->verdict = verdict;
    row->note = note;
}

void roster_advance(Roster *roster, int position) {
    roster->position = position;
    for (guint i = 0; i < roster->rows->len; i++) {
        RowState *row = roster->rows->pdata[i];
        for (; row->stored && row->next < row->stored->len; row->next++) {
            const Link *link = &g_array_index(row->stored, Link, row->next);
            if (link->position > position)
                break;
            if (link->position < position || link->base == row->good)
                pass(row, link->position, link->kind, link->figures.verdict, link->note);
        }
    }
}

static void add(Roster *roster, RowState *row, LinkRecord record) {
    const GPtrArray *commits = roster->history->commits;
    record.name = row->name;
    record.commit = commit_at(commits, roster->position)->hash;
    record.base = row->good == NO_BASE ? NULL : commit_at(commits, row->good)->hash;
    record.note = keep_text(roster, record.note);
    g_array_append_val(roster->pending, record);
    pass(row, roster->position, record.kind, record.figures[roster->lab->request.metric].verdict,
         record.note);
}

void roster_add(Roster *roster, const Outcome *outcome) {
    add(roster, roster_row(roster, outcome->name), pairing_record(outcome, NULL, NULL));
}

void roster_add_unchanged(Roster *roster, RowState *row) {
    Figures none = {VERDICT_SAME, NAN, NAN, NAN};
    add(roster, row, (LinkRecord){.kind = LINK_UNCHANGED, .figures = {none, none}});
}

void roster_add_untimed(Roster *roster, RowState *row, Verdict verdict, const char *note) {
    Figures none = {verdict, NAN, NAN, NAN};
    add(roster, row, (LinkRecord){.kind = LINK_UNTIMED, .figures = {none, none}, .note = note});
}

gboolean roster_store(Roster *roster, GError **error) {
    const Lab *lab = roster->lab;
    gboolean stored = !roster->pending->len || history_add(lab->store, &lab->origin, roster->pending, error);
    g_array_set_size(roster->pending, 0);
    return stored;
}
