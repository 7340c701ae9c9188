/* Where each row stands while a span is walked, and the links that are not stored yet. */
#pragma once

#include "history/track.h"

typedef struct {
    const char *name;
    int last, good; /* the positions of its last link, and of its last with a time; else NO_BASE */
    LinkKind kind;  /* this and the next two are the last link's */
    Verdict verdict;
    const char *note;
    const GArray *stored; /* Link, or NULL */
    guint next;           /* the first of those that the walk has not passed */
} RowState;

typedef struct {
    const Lab *lab;
    const History *history;
    int position;
    GPtrArray *rows; /* RowState */
    GHashTable *by_name;
    GArray *pending; /* LinkRecord */
    GStringChunk *texts;
} RowStates;

/* It borrows the lab and the history. */
RowStates *row_states_new(const Lab *lab, const History *history);
void row_states_free(RowStates *states);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowStates, row_states_free)

/* The row of that name, which is added where it is new. */
RowState *row_states_get(RowStates *states, const char *name);

/* Moves on. A link that is stored there counts, unless a nearer base has been tracked since. */
void row_states_advance(RowStates *states, int position);

/* Each gives the row its link at the current position. */
void row_states_add(RowStates *states, const Outcome *outcome);
void row_states_add_unchanged(RowStates *states, RowState *row);
void row_states_add_untimed(RowStates *states, RowState *row, Verdict verdict, const char *note);

gboolean row_states_store(RowStates *states, GError **error);
