/* Puts the shards of one table together. */
#pragma once

#include "store/store.h"

/* Like store_load(), but a shard also gets the rows and checks of the newest run of each other shard of its
 * table. The result then has the shard number 0, and lists the shards that are missing. */
Run *shards_load(Store *store, gint64 id, LoadDepth depth, GError **error);
