#include "store/samples.h"

#include <math.h>
#include <string.h>

/* printf would take most of the time that saving a run takes. */
static void append_whole(GString *text, guint64 value) {
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    g_string_append_len(text, digits + start, (gssize)(sizeof digits - start));
}

static void append_sample(GString *text, double sample) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    if (sample >= 0 && sample < 0x1p53 && sample == floor(sample))
        append_whole(text, (guint64)sample);
    else
        g_string_append(text, isfinite(sample) ? g_ascii_dtostr(number, sizeof number, sample) : "null");
}

char *samples_encode(const GArray *samples_ns) {
    GString *text = g_string_new("[");
    for (guint i = 0; i < samples_ns->len; i++) {
        if (i > 0)
            g_string_append_c(text, ',');
        append_sample(text, g_array_index(samples_ns, double, i));
    }
    g_string_append_c(text, ']');
    return g_string_free(text, FALSE);
}

/* Returns the end of the sample, which is its start where there is none. */
static const char *read_sample(const char *text, double *sample) {
    /* strtod would take most of the time that an HTML report takes. Up to 15 digits are exact in a double. */
    gint64 whole = 0;
    int digits = 0;
    for (; digits < 15 && g_ascii_isdigit(text[digits]); digits++)
        whole = 10 * whole + (text[digits] - '0');
    if (digits && (text[digits] == ',' || text[digits] == ']')) {
        *sample = (double)whole;
        return text + digits;
    }
    if (strncmp(text, "null", strlen("null")) == 0) {
        *sample = NAN;
        return text + strlen("null");
    }
    char *end = NULL;
    *sample = g_ascii_strtod(text, &end);
    return end;
}

gboolean samples_decode(const char *text, GArray *samples_ns) {
    for (char separator = '['; *text == separator; separator = ',') {
        double sample = NAN;
        const char *start = text + 1;
        text = read_sample(start, &sample);
        if (text == start)
            return FALSE;
        g_array_append_val(samples_ns, sample);
    }
    return strcmp(text, "]") == 0;
}
