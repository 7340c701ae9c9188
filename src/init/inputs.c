#include "init/inputs.h"

#include <string.h>

#include "init/clues.h"
#include "suite/files.h"
#include "support/error.h"

static void input_free(void *data) {
    Input *input = data;
    g_free(input->path);
    g_free(input->suite);
    g_free(input);
}

/* `seen` has the real path of each file and folder so far, so that links add nothing twice. */
static void add_path(GPtrArray *inputs, GHashTable *seen, const char *path) {
    if (!g_hash_table_add(seen, files_real_path(path)))
        return;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(inputs, g_memdup2(&(Input){g_strdup(path), NULL}, sizeof(Input)));
        return;
    }
    g_autoptr(GPtrArray) names = files_list(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *entry = g_build_filename(path, names->pdata[i], NULL);
        if (g_file_test(entry, G_FILE_TEST_IS_DIR)
                ? !g_file_test(entry, G_FILE_TEST_IS_SYMLINK)
                : clue_found(entry, "(?i)\\.(cl|ocl|opencl)$") && g_file_test(entry, G_FILE_TEST_IS_REGULAR))
            add_path(inputs, seen, entry);
    }
}

/* Joins the last `depth` names of the path with dashes, without the file's ending or a leading dot. */
static char *stem_of(const char *path, guint depth) {
    g_auto(GStrv) names = g_strsplit(path + 1, "/", -1);
    guint count = g_strv_length(names);
    char *file = names[count - 1] + strspn(names[count - 1], ".");
    if (strrchr(file, '.'))
        *strrchr(file, '.') = '\0';
    g_autofree char *joined = g_strjoinv("-", names + count - MIN(depth, count));
    return g_strdup(joined + strspn(joined, "."));
}

/* Files of one name are told apart by their folders, or else by a number. */
static void name_suites(GPtrArray *inputs) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < inputs->len; i++) {
        char *stem = stem_of(((Input *)inputs->pdata[i])->path, 1);
        g_hash_table_replace(counts, stem,
                             GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, stem)) + 1));
    }
    for (guint i = 0; i < inputs->len; i++) {
        Input *input = inputs->pdata[i];
        g_autofree char *plain = stem_of(input->path, 1);
        g_autofree char *stem =
            stem_of(input->path, GPOINTER_TO_UINT(g_hash_table_lookup(counts, plain)) > 1 ? 2 : 1);
        input->suite = g_strdup_printf("bench/%s.lua", stem);
        for (guint copy = 2; g_hash_table_contains(taken, input->suite); copy++) {
            g_free(input->suite);
            input->suite = g_strdup_printf("bench/%s-%u.lua", stem, copy);
        }
        g_hash_table_add(taken, input->suite);
    }
}

GPtrArray *inputs_find(const char *const *paths, const char *const *preludes, GError **error) {
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(input_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *preludes; preludes++)
        g_hash_table_add(seen, files_real_path(*preludes));
    for (const char *const *given = paths; *given; given++) {
        if (!g_file_test(*given, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return fail_null(
                error,
                "\"%s\" is no file or folder; name some with OpenCL C kernels, or none to get a starter",
                *given);
        g_autofree char *path = g_canonicalize_filename(*given, NULL);
        add_path(inputs, seen, path);
    }
    if (!inputs->len)
        return fail_null(
            error, "%s has no file that ends in .cl, .ocl or .opencl and is no prelude; name your files",
            *paths);
    name_suites(inputs);
    return g_steal_pointer(&inputs);
}
