/* The SQLite database of runs. Each run is written in one transaction, so it is there whole or not at all. */
#pragma once

#include "model/run.h"

typedef struct Store Store;

typedef enum {
    STORE_READ,  /* the file must exist, and is not changed */
    STORE_WRITE, /* the file and its folder are made where missing; an unwritable one is refused now */
} StoreMode;

Store *store_open(const char *path, StoreMode mode, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* Stores the run and sets its id, and its key if it has none. */
gboolean store_save(Store *store, Run *run, GError **error);

typedef enum { LOAD_SUMMARIES, LOAD_SAMPLES } LoadDepth;
enum { LAST_RUN = 0 };

/* The run with that id, which the caller owns. With LOAD_SUMMARIES its rounds have no raw samples. */
Run *store_load(Store *store, gint64 id, LoadDepth depth, GError **error);
/* The same, but a shard also gets the rows and checks of the newest run of each other shard of its table. The
 * result then has the shard number 0, and lists the shards that are missing. */
Run *store_load_table(Store *store, gint64 id, LoadDepth depth, GError **error);
