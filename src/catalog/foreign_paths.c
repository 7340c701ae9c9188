#include "catalog/foreign_paths.h"

#include <string.h>

#include "suite/files.h"
#include "support/error.h"

static char *name_in(const char *root, const char *path) {
    g_autofree char *real_root = files_real_path(root);
    return g_str_equal(real_root, path) ? g_strdup("") : files_name(root, path);
}

/* The side's own copy of a file, where `path` is the other side's or the checkout's; else NULL. */
static char *find_twin(const Request *request, Side side, const char *path) {
    const Tree *own = request->sides[side].tree;
    const Tree *other = request->sides[other_side(side)].tree;
    g_autofree char *own_name = other ? name_in(own->root, path) : NULL;
    if (!own_name || !g_path_is_absolute(own_name))
        return NULL;
    g_autofree char *checkout = other->scratch && own->scratch ? tree_working_root(NULL) : NULL;
    g_autofree char *name = name_in(checkout ? checkout : other->root, path);
    g_autofree char *twin = g_build_filename(own->root, name, NULL);
    if (g_path_is_absolute(name) || !g_file_test(twin, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *real_twin = files_real_path(twin);
    return g_str_equal(real_twin, path) ? NULL : g_steal_pointer(&twin);
}

static gboolean refuse_file(const Request *request, Side side, const char *file, GError **error) {
    const char *root = request->sides[side].tree->root;
    g_autofree char *named = g_canonicalize_filename(file, root);
    g_autofree char *path = files_real_path(named);
    g_autofree char *twin = find_twin(request, side, path);
    g_autofree char *name = twin ? files_name(root, twin) : NULL;
    return !twin ||
           fail(error,
                "the suite gives this side %s in place of its own %s. Keep the suite in the project, "
                "and reach kernels and headers by relative paths and links",
                path, name);
}

gboolean foreign_paths_refuse(const Request *request, Side side, const Plan *plan, GError **error) {
    for (guint i = 0; i < plan->programs->len; i++) {
        const Program *program = plan->programs->pdata[i];
        for (guint f = 0; f < program->files->len; f++)
            if (!refuse_file(request, side, program->files->pdata[f], error))
                return FALSE;
    }
    return TRUE;
}

#define PATH_ENDS " \t\n\"',:;="

/* A path may hold spaces, so the longest that has a twin is taken. Gives its length, or 0. */
static size_t append_twin(GString *out, const Request *request, Side side, const char *start) {
    for (size_t length = MIN(strlen(start), PATH_MAX); length > 1; length--) {
        if (!strchr(PATH_ENDS, start[length]))
            continue;
        g_autofree char *named = g_strndup(start, length);
        g_autofree char *path = g_file_test(named, G_FILE_TEST_EXISTS) ? files_real_path(named) : NULL;
        g_autofree char *twin = path ? find_twin(request, side, path) : NULL;
        if (twin) {
            g_string_append(out, twin);
            g_string_append(out, named[length - 1] == '/' ? "/" : "");
            return length;
        }
    }
    return 0;
}

char *foreign_paths_redirect(const Request *request, Side side, const char *text) {
    GString *out = text ? g_string_new(NULL) : NULL;
    for (const char *at = text; at && *at;) {
        gboolean follows_option = at - text >= 2 && at[-2] == '-';
        gboolean starts_path = *at == '/' && (at == text || strchr(PATH_ENDS "@<", at[-1]) || follows_option);
        size_t replaced = starts_path ? append_twin(out, request, side, at) : 0;
        if (!replaced)
            g_string_append_c(out, *at);
        at += MAX(replaced, 1);
    }
    return out ? g_string_free(out, FALSE) : NULL;
}
