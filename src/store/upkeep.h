/* Work on a database as a whole: merging another into it, and making it smaller. */
#pragma once

#include "store/store.h"

typedef struct {
    gint64 runs, known_runs; /* that were copied, and that were there already */
    gint64 links;
} Imported;

/* Copies what `store` lacks from the database at `path`, all or nothing. The source is only read. */
gboolean store_import(Store *store, const char *path, Imported *imported, GError **error);

typedef struct {
    gint64 runs; /* that lost their raw samples */
    gint64 bytes_before, bytes_after;
} Pruned;

/* Drops the raw samples of all but the last `keep` runs, and shrinks the file. */
gboolean store_prune(Store *store, gint64 keep, Pruned *pruned, GError **error);
