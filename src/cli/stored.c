#include "cli/stored.h"

#include "support/error.h"

char *stored_default_path(const char *name, GError **error) {
    g_autoptr(Tree) tree = tree_open_working(error);
    if (!tree)
        return NULL;
    g_autofree char *here = g_get_current_dir();
    return g_str_equal(here, tree->root) ? g_strdup(name) : g_build_filename(tree->root, name, NULL);
}

Store *stored_open(const Options *options, StoreMode mode, GError **error) {
    g_autofree char *path =
        options->db ? g_strdup(options->db) : stored_default_path("results/clgauge.db", error);
    return path ? store_open(path, mode, error) : NULL;
}

Run *stored_load(Store *store, const char *id, LoadDepth depth, GError **error) {
    gint64 number = LAST_RUN;
    if (id && !g_ascii_string_to_signed(id, 10, 1, G_MAXINT64, &number, NULL))
        return fail_null(
            error, "\"%s\" is no run's id: those are numbers from 1, and each report names its own", id);
    return store_load_table(store, number, depth, error);
}
