/* Loads and stores what `track` found. */
#pragma once

#include "model/history.h"
#include "store/store.h"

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
