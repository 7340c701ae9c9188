/* What a command asks to have checked and measured. All of it is borrowed. */
#pragma once

#include "catalog/filter.h"
#include "git/tree.h"
#include "support/progress.h"

typedef enum { SUITE_FROM_EACH, SUITE_FROM_BASE, SUITE_FROM_HEAD } SuiteFrom;

typedef struct {
    const Tree *tree;               /* NULL for the base, unless the kind is RUN_COMPARE */
    const Tree *suite_tree;         /* whose Lua files it uses; NULL: as `suite_from` says */
    const char *label;              /* NULL: the tree's */
    const char *folder;             /* where in the tree commands run; NULL: its root */
    const char *device, *options;   /* may be NULL */
    const char *const *environment; /* K=V entries, or NULL */
} SideRequest;

typedef struct {
    RunKind kind;
    SideRequest sides[SIDE_COUNT];
    const char *const *suites;
    SuiteFrom suite_from;
    const Tree *last_lender;    /* has the suite where no side does; may be NULL */
    const char *const *axes;    /* NAME=V1,V2 texts that replace the values of axes; or NULL */
    const char *const *program; /* with its arguments, in place of the suites; or NULL */
    const char *build;          /* the shell line that builds it, or what the suites need; may be NULL */
    const char *const *filters; /* NULL: all */
    GHashTable *units;          /* unless NULL, a set of names: just these units, in place of filters */
    Shard shard;
    gboolean changed_only;  /* cases that launch the same work under the same suite are left out */
    guint least_table_rows; /* of a larger table that this one is part of */
    Metric metric;
    double threshold_pct, budget_s; /* NAN: the default */
    double timeout_s;
    gboolean cold, deep, evict;
    gboolean names_only; /* only each declaration's first case is planned, to show its mistakes */
    guint32 seed;
    Progress progress;
} Request;
