/* Makes and reads Jansson values, allowing for what Jansson refuses: NaN, infinity and invalid UTF-8. */
#pragma once

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* These return new references. NULL text and numbers that are not finite become null. */
json_t *json_from_text(const char *text);
json_t *json_from_number(double value);
json_t *json_from_strv(char *const *strings);

/* These return a member, or NULL or NAN if it is missing or of another type. The text is borrowed. */
const char *json_get_text(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
/* These return 0 or FALSE if the member is missing. */
gint64 json_get_integer(const json_t *object, const char *key);
gboolean json_get_flag(const json_t *object, const char *key);
/* Returns the strings of an array, which the caller frees with g_strfreev(). */
char **json_get_strv(const json_t *object, const char *key);
