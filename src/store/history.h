/* What `track` stores: a line of commits, and for each row and device how its time moved at each of them. */
#pragma once

#include "git/log.h"
#include "store/store.h"

typedef enum {
    LINK_UNCHANGED, /* the row runs what it ran at the base, and was not measured */
    LINK_PAIRED,
    LINK_START,    /* timed, with nothing to compare with */
    LINK_WORKLOAD, /* timed, on other work than at the base */
    LINK_UNTIMED,  /* the verdict says why: failed, skipped or removed */
    LINK_ANCHOR,   /* paired with an old commit, beside the commit's own link */
} LinkKind;
extern const char *const LINK_KIND_NAMES[];

typedef struct {
    Verdict verdict;
    double median_ns;      /* at the commit */
    double growth, margin; /* log(its time / the base's), and half the 95% interval of that; else NAN */
} Figures;

/* All three may be NULL. */
typedef struct {
    char *host, *runtime, *driver;
} Machine;

enum { NO_BASE = -1 };

/* A row at one commit, under one metric. */
typedef struct {
    int position, base; /* on the line */
    LinkKind kind;
    Figures figures;
    const char *note;       /* may be NULL */
    const Machine *machine; /* equal ones have one address */
    gint64 run_id;          /* 0 where no run is stored for it */
} Link;

typedef struct {
    char *name, *device;
    Metric metric;
    GArray *links, *anchors; /* Link, oldest first */
} Trail;

/* It owns all that it points to. */
typedef struct {
    GPtrArray *commits; /* Commit: the line that was followed last, oldest first */
    GPtrArray *trails;  /* Trail: those with a link on the line */
    /* The oldest and the newest position with a link of any row and device; else NO_BASE. */
    int first_tracked, last_tracked;
    GHashTable *machines;
    GStringChunk *notes;
} History;

typedef struct {
    /* Picks the trails to load, by name and by the device's lasting name. NULL takes all. */
    gboolean (*wants)(const char *name, const char *hardware, const void *data);
    const void *data;
    int metric; /* -1: the one that each row was last tracked by */
} HistoryQuery;

History *history_load(Store *store, const HistoryQuery *query, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* The names of all tracked rows, on any line; free them with g_strfreev(). */
char **history_names(Store *store, GError **error);

/* Stores a line of commits, and makes it the one that is loaded, with any stored commits that continue it.
 * With `must_join`, a line that has no commit in common with a stored one is refused. */
gboolean history_follow(Store *store, const GPtrArray *commits, gboolean must_join, GError **error);

/* A link to store, under both metrics. */
typedef struct {
    const char *name;
    const char *commit, *base; /* hashes of stored commits; the base may be NULL */
    LinkKind kind;
    Figures figures[METRIC_COUNT];
    const char *note;
    gint64 run_id;
} LinkRecord;

typedef struct {
    const char *device;
    const char *hardware; /* the part of the device's name that outlasts a change of driver */
    Metric metric;
    Machine machine;
} Origin;

/* Stores an array of LinkRecord in one transaction, in place of any that the rows had at those commits. */
gboolean history_add(Store *store, const Origin *origin, const GArray *records, GError **error);
