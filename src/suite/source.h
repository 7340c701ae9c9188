/* OpenCL C text: cleaned of what editors add, and scanned for the files that it may include. */
#pragma once

#include <glib.h>

typedef struct {
    char *clean;               /* valid UTF-8 with plain line ends, and no byte-order mark or C++ wrapper */
    char *code;                /* the same without comments or line continuations */
    char *digest;              /* of the bytes as they were given */
    GPtrArray *includes;       /* char *: the names in its #include lines, whatever #if they stand under */
    gboolean computes_include; /* it has an `#include MACRO` */
} Source;

/* The caller owns the result. */
Source *source_new(const char *bytes, size_t size);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Returns a table from path to Source, so that each file is read once. The caller owns it. */
GHashTable *source_cache_new(void);
/* The result belongs to the cache. Errors call the file `name`. */
const Source *source_cache_get(GHashTable *cache, const char *path, const char *name, GError **error);

/* Lists the cache's Source of every file that `source` may include when it is built with `options` and the
 * absolute `folders` on the include path. It errs towards too many. It adds their names and contents to
 * `digest`, and each one's path and digest to `headers`. The caller frees the array. */
GPtrArray *source_find_includes(GHashTable *cache, const Source *source, const char *options,
                                const GPtrArray *folders, GChecksum *digest, GHashTable *headers);
