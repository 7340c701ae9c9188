#include "report/order.h"

#include <math.h>
#include <string.h>

static gboolean ends_part(char c) {
    return c == '/' || c == '\0';
}

double part_number(const char *part) {
    if (!g_ascii_isdigit(part[*part == '-']))
        return NAN;
    char *end = NULL;
    double value = g_ascii_strtod(part, &end);
    return ends_part(*end) && isfinite(value) ? value : NAN;
}

/* Compares the runs of digits at both places by value, and steps over them. */
static int order_digits(const char **a, const char **b) {
    *a += strspn(*a, "0");
    *b += strspn(*b, "0");
    size_t a_length = strspn(*a, "0123456789");
    size_t b_length = strspn(*b, "0123456789");
    if (a_length != b_length)
        return a_length < b_length ? -1 : 1;
    int order = strncmp(*a, *b, a_length);
    *a += a_length;
    *b += b_length;
    return order;
}

static int order_words(const char *a, const char *b) {
    int order = 0;
    while (!order && !ends_part(*a) && !ends_part(*b)) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b))
            order = order_digits(&a, &b);
        else
            order = (guchar)g_ascii_tolower(*a++) - (guchar)g_ascii_tolower(*b++);
    }
    return order ? order : ends_part(*b) - ends_part(*a);
}

static int order_parts(const char *a, const char *b) {
    double x = part_number(a);
    double y = part_number(b);
    if (isnan(x) && isnan(y))
        return order_words(a, b);
    if (isnan(x) || isnan(y))
        return isnan(x) ? 1 : -1;
    return (x > y) - (x < y);
}

static gboolean is_time_to_load(const char *name) {
    return g_str_equal(name, "time_to_load") || g_str_has_prefix(name, "time_to_load/");
}

int order_names(const char *a, const char *b) {
    int order = is_time_to_load(a) - is_time_to_load(b);
    for (const char *x = a, *y = b; !order; x++, y++) {
        order = order_parts(x, y);
        x = strchr(x, '/');
        y = strchr(y, '/');
        if (!x || !y) {
            order = order ? order : !y - !x;
            break;
        }
    }
    return order ? order : strcmp(a, b);
}

static int order_row_pointers(gconstpointer a, gconstpointer b) {
    return order_names((*(Row *const *)a)->name, (*(Row *const *)b)->name);
}

GPtrArray *order_rows(const Run *run) {
    GPtrArray *rows = g_ptr_array_sized_new(run->rows->len);
    g_ptr_array_extend(rows, run->rows, NULL, NULL);
    g_ptr_array_sort(rows, order_row_pointers);
    return rows;
}
