/* Where suite files are, and where the paths in them lead. The caller owns all that is returned. */
#pragma once

#include "suite/suite.h"

typedef struct {
    char *name; /* for people: relative to the root, or absolute where it lies outside */
    char *path; /* absolute: the Lua file */
    char *home; /* absolute: its place in the side's own tree, where a borrowed suite's file may not exist */
} SuiteFile;

/* SuiteFile, sorted by name, each file once. */
GPtrArray *files_find(const SuiteSource *source);

/* The absolute path of what a suite at `anchor` calls `path`, whether or not it exists. */
char *files_resolve(const char *anchor, const char *path);
/* An absolute path relative to `root`, or as it is where it lies outside. */
char *files_name(const char *root, const char *path);
/* An absolute path without symbolic links; unchanged where it does not exist. */
char *files_real_path(const char *path);
/* A regular file within the limit on size. Errors call it `name`; a missing one is G_FILE_ERROR_NOENT. */
GBytes *files_read(const char *path, const char *name, GError **error);
/* Whether text starts with the byte-order mark of UTF-16, which neither Lua nor a compiler reads. */
gboolean files_is_utf16(const char *text, size_t size);
/* The names in a folder, sorted and without hidden ones; none where it cannot be read. */
GPtrArray *files_list(const char *folder);
/* Orders an array of strings, for qsort() and g_ptr_array_sort(). */
int files_compare_names(const void *a, const void *b);

/* Until it is called with NULL, the absolute path of each file that suites read or look for, and of each
 * folder that they list, is added to this set, which must free its keys. Modules that are not found are left
 * out. */
void files_watch(GHashTable *paths);
void files_note(const char *path);
