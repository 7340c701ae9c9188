/* Makes sure that all processes of a run read the same files, since a working tree can be edited. */
#pragma once

#include <glib.h>

/* Sets the run's folder, which holds the digests. Until then, nothing is checked. */
void pins_open(const char *folder);

/* Fails if this run has seen another digest under `key`. The error calls the thing `name`. */
gboolean pins_hold(const char *key, const char *digest, const char *name, GError **error);

/* Sets that error, and gives FALSE. */
gboolean pins_fail(const char *name, GError **error);
