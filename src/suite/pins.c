#include "suite/pins.h"

#include <unistd.h>

#include "support/error.h"

static const char *pins_folder;

void pins_open(const char *folder) {
    pins_folder = g_intern_string(folder);
}

gboolean pins_hold(const char *key, const char *digest, const char *name, GError **error) {
    if (!pins_folder)
        return TRUE;
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    g_autofree char *path = g_strconcat(pins_folder, "/pin-", hash, NULL);
    /* A symbolic link needs no lock: it is made atomically, and only by the first process to try. */
    g_autofree char *first = symlink(digest, path) == 0 ? NULL : g_file_read_link(path, NULL);
    return !first || g_str_equal(first, digest) || pins_fail(name, error);
}

gboolean pins_fail(const char *name, GError **error) {
    return fail(error, "%s changed during the run; start it again, or commit and measure the commit", name);
}
