/* Holds every process of a run to the files as the first one read them, since a working tree can be edited at
 * any time. */
#pragma once

#include <glib.h>

/* The run's own folder. Until it is set, anything goes. */
void pins_open(const char *folder);

/* Fails if this run has seen another digest under `key`. The error calls the thing `name`. */
gboolean pins_hold(const char *key, const char *digest, const char *name, GError **error);

/* Sets that error, and gives FALSE. */
gboolean pins_fail(const char *name, GError **error);
