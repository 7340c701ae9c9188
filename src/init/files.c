#include "init/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/error.h"

gboolean init_file_exists(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

gboolean init_file_create(const char *path, const char *text, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    FILE *file = fopen(path, "wx");
    if (!file)
        return fail(error, "cannot create %s: %s", path, g_strerror(errno));
    gboolean written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written)
        return TRUE;
    (void)fail(error, "cannot write %s: %s", path, g_strerror(errno));
    (void)remove(path);
    return FALSE;
}

/* Splits a folder's path, after resolving symbolic links if the folder exists. */
static char **real_parts(const char *folder) {
    g_autofree char *real = realpath(folder, NULL);
    const char *path = real ? real : folder;
    return g_strsplit(path + 1, "/", -1);
}

char *init_file_relative(const char *folder, const char *path) {
    g_autofree char *home = g_path_get_dirname(path);
    g_auto(GStrv) from = real_parts(folder);
    g_auto(GStrv) to = real_parts(home);
    guint shared = 0;
    while (from[shared] && g_strcmp0(from[shared], to[shared]) == 0)
        shared++;
    GString *way = g_string_new(NULL);
    for (guint i = shared; from[i]; i++)
        g_string_append(way, "../");
    for (guint i = shared; to[i]; i++)
        g_string_append_printf(way, "%s/", to[i]);
    return g_string_free(g_string_append(way, strrchr(path, '/') + 1), FALSE);
}
