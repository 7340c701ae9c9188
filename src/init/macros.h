/* Guesses at the macros that a file uses and does not define. The caller frees the text that is returned. */
#pragma once

#include <glib.h>

/* Returns the name that a compiler's error in the text says is missing, or NULL. */
char *macro_missing(const char *error, const char *text);
/* Returns a value for that name, from how the text uses it; or NULL where it seems to be no macro. */
char *macro_guess(const char *name, const char *text);
