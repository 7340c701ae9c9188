/* Where suite files are, and where the paths in them lead. The caller owns all that is returned. */
#pragma once

#include "suite/suite.h"

typedef struct {
    char *name; /* for people: relative to the root, or absolute where it lies outside */
    char *path; /* absolute: the Lua file */
    char *home; /* absolute: its place in the side's own tree, where a borrowed suite's file may not exist */
} SuiteFile;

/* Returns a list of SuiteFile, sorted by name, with each file once. */
GPtrArray *files_find(const SuiteSource *source);

/* Returns the absolute path of what a suite at `anchor` calls `path`, whether or not it exists. */
char *files_resolve(const char *anchor, const char *path);
/* Makes an absolute path relative to `root`, unless it lies outside. */
char *files_name(const char *root, const char *path);
/* Resolves symbolic links. A path that does not exist is returned unchanged. */
char *files_real_path(const char *path);
/* Reads a regular file of limited size. Errors call it `name`; a missing one is G_FILE_ERROR_NOENT. */
GBytes *files_read(const char *path, const char *name, GError **error);
/* Whether text starts with the byte-order mark of UTF-16, which neither Lua nor a compiler reads. */
gboolean files_is_utf16(const char *text, size_t size);
/* Lists a folder's names in order, without hidden ones. An unreadable folder has none. */
GPtrArray *files_list(const char *folder);
/* Orders an array of strings, for qsort() and g_ptr_array_sort(). */
int files_compare_names(const void *a, const void *b);

/* Makes files_note() add to this set, which must free its keys, the absolute path of each file that suites
 * read or look for (but no missing module) and of each folder that they list. NULL ends that. */
void files_watch(GHashTable *paths);
void files_note(const char *path);
