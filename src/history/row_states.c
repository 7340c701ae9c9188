#include "history/row_states.h"

#include <math.h>

static const char *keep_text(RowStates *states, const char *text) {
    return text ? g_string_chunk_insert_const(states->texts, text) : NULL;
}

RowState *row_states_get(RowStates *states, const char *name) {
    RowState *row = g_hash_table_lookup(states->by_name, name);
    if (row)
        return row;
    row = g_new(RowState, 1);
    *row = (RowState){.name = keep_text(states, name), .last = NO_BASE, .good = NO_BASE};
    g_ptr_array_add(states->rows, row);
    g_hash_table_insert(states->by_name, (gpointer)row->name, row);
    return row;
}

RowStates *row_states_new(const Lab *lab, const History *history) {
    RowStates *states = g_new(RowStates, 1);
    *states = (RowStates){lab,
                          history,
                          NO_BASE,
                          g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(g_str_hash, g_str_equal),
                          g_array_new(FALSE, FALSE, sizeof(LinkRecord)),
                          g_string_chunk_new(1024)};
    for (guint i = 0; i < history->trails->len; i++) {
        const Trail *trail = history->trails->pdata[i];
        row_states_get(states, trail->name)->stored = trail->links;
    }
    return states;
}

void row_states_free(RowStates *states) {
    g_ptr_array_unref(states->rows);
    g_hash_table_unref(states->by_name);
    g_array_unref(states->pending);
    g_string_chunk_free(states->texts);
    g_free(states);
}

static void pass(RowState *row, int position, LinkKind kind, Verdict verdict, const char *note) {
    row->last = position;
    row->good = kind == LINK_UNTIMED ? row->good : position;
    row->kind = kind;
    row->verdict = verdict;
    row->note = note;
}

void row_states_advance(RowStates *states, int position) {
    states->position = position;
    for (guint i = 0; i < states->rows->len; i++) {
        RowState *row = states->rows->pdata[i];
        for (; row->stored && row->next < row->stored->len; row->next++) {
            const Link *link = &g_array_index(row->stored, Link, row->next);
            if (link->position > position)
                break;
            if (link->position < position || link->base == row->good)
                pass(row, link->position, link->kind, link->figures.verdict, link->note);
        }
    }
}

static void add(RowStates *states, RowState *row, LinkRecord record) {
    const GPtrArray *commits = states->history->commits;
    record.name = row->name;
    record.commit = commit_at(commits, states->position)->hash;
    record.base = row->good == NO_BASE ? NULL : commit_at(commits, row->good)->hash;
    record.note = keep_text(states, record.note);
    g_array_append_val(states->pending, record);
    pass(row, states->position, record.kind, record.figures[states->lab->request.metric].verdict,
         record.note);
}

void row_states_add(RowStates *states, const Outcome *outcome) {
    add(states, row_states_get(states, outcome->name), pairing_record(outcome, NULL, NULL));
}

void row_states_add_unchanged(RowStates *states, RowState *row) {
    Figures none = {VERDICT_SAME, NAN, NAN, NAN};
    add(states, row, (LinkRecord){.kind = LINK_UNCHANGED, .figures = {none, none}});
}

void row_states_add_untimed(RowStates *states, RowState *row, Verdict verdict, const char *note) {
    Figures none = {verdict, NAN, NAN, NAN};
    add(states, row, (LinkRecord){.kind = LINK_UNTIMED, .figures = {none, none}, .note = note});
}

gboolean row_states_store(RowStates *states, GError **error) {
    const Lab *lab = states->lab;
    gboolean stored = !states->pending->len || history_add(lab->store, &lab->origin, states->pending, error);
    g_array_set_size(states->pending, 0);
    return stored;
}
