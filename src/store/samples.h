/* Raw samples as a JSON array: a few bytes each, and SQLite's json_each() lists them with no extension. */
#pragma once

#include <glib.h>

/* From an array of doubles; NAN becomes null. The caller frees the text. */
char *samples_encode(const GArray *samples_ns);
/* Appends to an array of doubles. FALSE where the text is not such a list. */
gboolean samples_decode(const char *text, GArray *samples_ns);
