/* Folders for clgauge's output. */
#pragma once

#include <glib.h>

/* Makes the folder where it is missing, and then has it ignore itself in git. An existing one is left as it
 * is. */
gboolean folder_make_ignored(const char *path, GError **error);
