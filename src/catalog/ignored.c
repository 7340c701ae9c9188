#include "catalog/ignored.h"

#include "git/git.h"
#include "suite/files.h"
#include "support/error.h"

/* The names of the files that the revision looked for in vain, and that the other side has, one a line. */
static GString *list_missing(const Catalog *catalog, const Tree *revision, const Tree *other) {
    GString *names = g_string_new(NULL);
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(catalog->watched), (GCompareFunc)g_strcmp0);
    for (const GList *path = paths; path; path = path->next) {
        g_autofree char *name = files_name(revision->root, path->data);
        g_autofree char *twin = g_build_filename(other->root, name, NULL);
        if (!g_path_is_absolute(name) && !g_file_test(path->data, G_FILE_TEST_EXISTS) &&
            g_file_test(twin, G_FILE_TEST_IS_REGULAR))
            g_string_append_printf(names, "%s\n", name);
    }
    return names;
}

gboolean ignored_files_refuse(const Catalog *catalog, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Tree *revision = catalog->request->sides[side].tree;
        const Tree *other = catalog->request->sides[other_side(side)].tree;
        /* A revision that was built and still lacks the file is from before it. */
        if (!revision || !other || !revision->scratch || other->scratch ||
            g_hash_table_size(revision->builds))
            continue;
        g_autoptr(GString) missing = list_missing(catalog, revision, other);
        g_auto(GStrv) names = g_strsplit(g_strchomp(missing->str), "\n", -1);
        for (char **name = names; *name; name++) {
            g_autofree char *ignored =
                git_run((GitPlace){.folder = other->root}, NULL, "check-ignore", "--", *name, NULL);
            if (!ignored)
                continue;
            g_clear_error(error);
            return fail(
                error,
                "%s (%s) needs %s, which git ignores, so a revision does not have it. Give --build a line "
                "that makes it, or commit the file. A revision whose suite gives that line to build() needs "
                "neither",
                SIDE_NAMES[side], revision->label, *name);
        }
    }
    return TRUE;
}
