#include "report/curves.h"

#include <math.h>

#include "report/cell.h"
#include "report/order.h"

static void curve_free(gpointer data) {
    Curve *curve = data;
    g_free(curve->family);
    g_free(curve->name);
    g_array_unref(curve->points);
    g_free(curve);
}

static void add_line(GPtrArray *curves, GHashTable *by_name, const Line *line) {
    g_auto(GStrv) parts = g_strsplit(line->row->name, "/", -1);
    guint size_at = 0;
    for (guint i = 1; parts[0] && parts[i]; i++)
        if (!isnan(part_number(parts[i])))
            size_at = i;
    if (!size_at)
        return;
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 1; parts[i]; i++)
        if (i != size_at)
            append_item(name, "/", "%s", parts[i]);
    g_autofree char *key = g_strconcat(parts[0], "/", name->str, NULL);
    Curve *curve = g_hash_table_lookup(by_name, key);
    if (!curve) {
        curve = g_new0(Curve, 1);
        *curve = (Curve){g_strdup(parts[0]), g_strdup(name->str), g_array_new(FALSE, FALSE, sizeof(Point))};
        g_ptr_array_add(curves, curve);
        g_hash_table_insert(by_name, g_steal_pointer(&key), curve);
    }
    Point point = {part_number(parts[size_at]), line};
    g_array_append_val(curve->points, point);
}

GPtrArray *curves_of_table(const Table *table) {
    GPtrArray *curves = g_ptr_array_new_with_free_func(curve_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < table->lines->len; i++)
        add_line(curves, by_name, table->lines->pdata[i]);
    return curves;
}
