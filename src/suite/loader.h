/* Loads the files that a suite's Lua uses: the suite files, and those of require() and read(). */
#pragma once

#include "suite/script.h"

typedef struct {
    char *root, *suite_root;
    gboolean is_rerun; /* the file whose top level is running has run before, for another suite file */
    /* Private: */
    GHashTable *have_run; /* real paths */
    GHashTable *contents; /* GBytes, under the keys of `digests` */
    GTree *digests;       /* from each file's name to the digest of its contents */
} Loader;

/* The caller owns it, and frees it after the Lua state. */
Loader *loader_new(const SuiteSource *source);
void loader_free(Loader *loader);
/* Defines read(). */
void loader_open(lua_State *L, Loader *loader);
/* Runs the context's file with globals and modules of its own. */
void loader_run_suite(lua_State *L, Loader *loader);
/* Returns a digest of every file used so far. The caller frees it. */
char *loader_digest(const Loader *loader);
