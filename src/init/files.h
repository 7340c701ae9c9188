/* The files that `init` puts into a project. Paths are absolute. */
#pragma once

#include <glib.h>

/* Embedded from share/. */
extern const unsigned char INIT_SUITE[], INIT_KERNEL[], INIT_WORKFLOW[], INIT_LUARC[], INIT_ANNOTATIONS[];

/* Whether anything has the name, even a broken symbolic link. */
gboolean init_file_exists(const char *path);
/* Makes the folders on the way. It never replaces a file, and leaves no part of one. */
gboolean init_file_create(const char *path, const char *text, GError **error);
/* The way from a folder to a file, neither of which need exist. The caller frees it. */
char *init_file_relative(const char *folder, const char *path);
