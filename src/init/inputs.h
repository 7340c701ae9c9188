/* Finds the kernel files that the user named, and gives each the name of its suite. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;  /* absolute */
    char *suite; /* such as bench/blur.lua; no two files of one list share it */
} Input;

/* `paths` are files, and folders to search. The `preludes` are passed over.
 * Returns a list of Input that has each file once and is not empty. The caller owns it. */
GPtrArray *inputs_find(const char *const *paths, const char *const *preludes, GError **error);
