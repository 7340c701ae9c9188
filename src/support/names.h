/* From a name back to its enumerator. */
#pragma once

/* The position of `name` in a NULL-terminated list, or -1 (for a NULL name too). */
int names_find(const char *const *names, const char *name);

/* The name in the list that `typed` is most likely a slip for, borrowed; NULL where none is close. */
const char *names_nearest(const char *const *names, const char *typed);
