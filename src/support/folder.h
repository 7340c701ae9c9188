/* Folders for clgauge's output. */
#pragma once

#include <glib.h>

/* Makes a missing folder, with a .gitignore that hides it from git. An existing one is left alone. */
gboolean folder_make_ignored(const char *path, GError **error);
