/* Where each row stands while a span is walked, and the links that are not stored yet. */
#pragma once

#include "history/span.h"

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
} Roster;

/* It borrows the lab and the history. */
Roster *roster_new(const Lab *lab, const History *history);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* The row of that name, which is added where it is new. */
RowState *roster_row(Roster *roster, const char *name);

/* Moves on. A link that is stored there counts, unless a nearer base has been tracked since. */
void roster_advance(Roster *roster, int position);

/* Each gives the row its link at the current position. */
void roster_add(Roster *roster, const Outcome *outcome);
void roster_add_unchanged(Roster *roster, RowState *row);
void roster_add_untimed(Roster *roster, RowState *row, Verdict verdict, const char *note);

gboolean roster_store(Roster *roster, GError **error);
