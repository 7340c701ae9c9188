#include "support/stash.h"

#include <glib/gstdio.h>

#include "support/error.h"

static const char *stash_folder;

void stash_open(const char *folder) {
    stash_folder = g_intern_string(folder);
}

static char *path_of(const char *key) {
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return stash_folder ? g_build_filename(stash_folder, name, NULL) : NULL;
}

gboolean stash_put_or_fail(const char *key, const void *data, size_t size, GError **error) {
    g_autofree char *path = path_of(key);
    return path ? g_file_set_contents_full(path, data, (gssize)size,
                                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                           0600, error)
                : fail(error, "there is no folder for temporary files");
}

void stash_put(const char *key, const void *data, size_t size) {
    stash_put_or_fail(key, data, size, NULL);
}

GBytes *stash_get(const char *key) {
    g_autofree char *path = path_of(key);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    return file ? g_mapped_file_get_bytes(file) : NULL;
}

void stash_drop(const char *key) {
    g_autofree char *path = path_of(key);
    if (path)
        g_unlink(path);
}
