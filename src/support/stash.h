/* Keeps what one worker made for later workers of the run: program binaries, fills, reference results. It
 * only saves time or adds a check, so a failure to keep something is no error. */
#pragma once

#include <glib.h>

/* Sets the stash's folder. Until then, nothing is kept or found. */
void stash_open(const char *folder);

void stash_put(const char *key, const void *data, size_t size);
/* The same, for what the other worker cannot do without. */
gboolean stash_put_or_fail(const char *key, const void *data, size_t size, GError **error);
/* Returns the bytes, which the caller owns, or NULL if there are none. */
GBytes *stash_get(const char *key);
void stash_drop(const char *key);
