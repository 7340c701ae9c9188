/* The files that `init` puts into a project. Paths are absolute. */
#pragma once

#include <glib.h>

/* The build embeds these from share/. */
extern const unsigned char INIT_SUITE[], INIT_KERNEL[], INIT_WORKFLOW[], INIT_LUARC[], INIT_ANNOTATIONS[];

/* Whether anything has the name, even a broken symbolic link. */
gboolean init_file_exists(const char *path);
/* Creates the file and its folders. It never replaces a file, and never leaves half of one. */
gboolean init_file_create(const char *path, const char *text, GError **error);
/* Returns the relative path from a folder to a file, which need not exist. The caller frees it. */
char *init_file_relative(const char *folder, const char *path);
