/* Finds the database, and the runs in it that the command line names. */
#pragma once

#include "cli/options.h"
#include "store/store.h"

/* A default place, such as "plots", in the root of the working tree. The caller frees it. */
char *stored_default_path(const char *name, GError **error);

/* The database that --db names, or the default one. */
Store *stored_open(const Options *options, StoreMode mode, GError **error);

/* `id` is as it was typed, or NULL for the last run. A shard comes with the others of its table. The caller
 * owns the run. */
Run *stored_load(Store *store, const char *id, LoadDepth depth, GError **error);
