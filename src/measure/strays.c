#include "measure/strays.h"

#include "suite/files.h"
#include "support/error.h"

static gboolean refuse_from(const Tree *own, const char *foreign_root, const char *path, GError **error) {
    g_autofree char *name = files_name(foreign_root, path);
    if (g_path_is_absolute(name))
        return TRUE;
    g_autofree char *twin = g_build_filename(own->root, name, NULL);
    g_autofree char *real_twin = files_real_path(twin);
    return !g_file_test(twin, G_FILE_TEST_IS_REGULAR) ||
           (own->scratch == NULL && g_str_equal(real_twin, path)) ||
           fail(error,
                "the suite gives this side %s in place of its own %s. Keep the suite in the project, and "
                "reach the "
                "kernel by relative paths and links",
                path, name);
}

gboolean strays_refuse(const Request *request, Side side, const Plan *plan, GError **error) {
    const Tree *own = request->sides[side].tree;
    const Tree *other = request->sides[side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE].tree;
    for (guint i = 0; other && i < plan->programs->len; i++) {
        const Program *program = plan->programs->pdata[i];
        g_autofree char *named = g_canonicalize_filename(program->name, own->root);
        g_autofree char *path = files_real_path(named);
        g_autofree char *name = files_name(own->root, path);
        if (!g_path_is_absolute(name))
            continue;
        g_autofree char *checkout = other->scratch && own->scratch ? tree_working_root(NULL) : NULL;
        if (!refuse_from(own, checkout ? checkout : other->root, path, error))
            return FALSE;
    }
    return TRUE;
}
