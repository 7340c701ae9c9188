/* Joins the parts of a program's source. */
#pragma once

#include "suite/programs.h"
#include "suite/source.h"

typedef struct {
    GString *name; /* "a.cl + b.cl" */
    Source *whole; /* the parts, one after the other */
    /* The same for a compiler. Where a program has several parts or sources, a #line gives each its own name
     * and lines. */
    GString *marked;
} Joined;

/* Reads the request's parts through the cache, and takes out what it wants them `without`. Files are named
 * from `root`, and their paths are added to `files`. The caller owns the result. */
Joined *join_parts(const ProgramRequest *request, const char *root, GHashTable *cache, GPtrArray *files,
                   GError **error);
void joined_free(Joined *joined);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Joined, joined_free)
