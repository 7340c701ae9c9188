#include "report/curves.h"

#include <math.h>

#include "report/cell.h"
#include "report/order.h"

static void curve_free(gpointer data) {
    Curve *curve = data;
    g_free(curve->name);
    g_array_unref(curve->points);
    g_free(curve);
}

static void family_free(gpointer data) {
    Family *family = data;
    g_free(family->name);
    g_ptr_array_unref(family->curves);
    g_free(family);
}

/* Natural order keeps a family's rows together. */
static Family *family_named(GPtrArray *families, const char *name) {
    Family *family = families->len ? families->pdata[families->len - 1] : NULL;
    if (family && g_str_equal(family->name, name))
        return family;
    family = g_new0(Family, 1);
    *family = (Family){g_strdup(name), g_ptr_array_new_with_free_func(curve_free)};
    g_ptr_array_add(families, family);
    return family;
}

static void add_line(GPtrArray *families, GHashTable *all_curves, const Line *line) {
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
    Curve *curve = g_hash_table_lookup(all_curves, key);
    if (!curve) {
        curve = g_new0(Curve, 1);
        *curve = (Curve){g_strdup(name->str), g_array_new(FALSE, FALSE, sizeof(Point))};
        g_ptr_array_add(family_named(families, parts[0])->curves, curve);
        g_hash_table_insert(all_curves, g_steal_pointer(&key), curve);
    }
    Point point = {part_number(parts[size_at]), line};
    g_array_append_val(curve->points, point);
}

GPtrArray *curves_of_table(const Table *table) {
    GPtrArray *families = g_ptr_array_new_with_free_func(family_free);
    g_autoptr(GHashTable) all_curves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < table->lines->len; i++)
        add_line(families, all_curves, table->lines->pdata[i]);
    return families;
}
