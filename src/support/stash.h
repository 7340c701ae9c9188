/* What one worker made and later ones of the same run can use: program binaries, fills, reference results.
 * It only saves time or adds a check, so a failure to keep something is no error. */
#pragma once

#include <glib.h>

/* The folder that this process's stash lives in. Until it is set, nothing is kept or found. */
void stash_open(const char *folder);

void stash_put(const char *key, const void *data, size_t size);
/* The caller owns the bytes; NULL where there are none. */
GBytes *stash_get(const char *key);
void stash_drop(const char *key);
