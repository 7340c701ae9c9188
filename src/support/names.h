/* Looks names up in lists, exactly or allowing for typos. */
#pragma once

/* Returns the position of `name` in a NULL-terminated list, or -1 if it is absent or NULL. */
int names_find(const char *const *names, const char *name);

/* Returns the listed name that `typed` is most likely a typo of, or NULL if none is close. */
const char *names_nearest(const char *const *names, const char *typed);
