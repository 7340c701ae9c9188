#include "support/json.h"

#include <math.h>

json_t *json_from_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_from_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_from_strv(char *const *strings) {
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(array, json_from_text(*strings));
    return array;
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

gint64 json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

gboolean json_get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

char **json_get_strv(const json_t *object, const char *key) {
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            g_strv_builder_add(strings, json_string_value(json_array_get(array, i)));
    return g_strv_builder_end(strings);
}
