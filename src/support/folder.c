#include "support/folder.h"

#include <errno.h>

#include "support/error.h"

gboolean folder_make_ignored(const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;
    if (g_mkdir_with_parents(path, 0777) != 0)
        return fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
    g_autofree char *ignore = g_build_filename(path, ".gitignore", NULL);
    return g_file_set_contents(ignore, "*\n", -1, error);
}
