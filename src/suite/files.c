#include "suite/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "suite/limits.h"
#include "support/error.h"

static GHashTable *watched;

void files_watch(GHashTable *paths) {
    watched = paths;
}

void files_note(const char *path) {
    if (!watched)
        return;
    g_hash_table_add(watched, g_canonicalize_filename(path, NULL));
    g_hash_table_add(watched, files_real_path(path));
}

char *files_real_path(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_strdup(path);
}

static char *path_within(const char *root, const char *path) {
    size_t length = g_str_equal(root, "/") ? 0 : strlen(root);
    return strncmp(path, root, length) == 0 && path[length] == '/' ? g_strdup(path + length + 1) : NULL;
}

char *files_name(const char *root, const char *path) {
    g_autofree char *plain_root = g_canonicalize_filename(root, NULL);
    char *name = path_within(plain_root, path);
    if (name)
        return name;
    g_autofree char *real_root = files_real_path(root);
    g_autofree char *real_path = files_real_path(path);
    name = path_within(real_root, real_path);
    return name ? name : g_strdup(path);
}

static char *beside(const char *anchor, const char *path) {
    g_autofree char *folder = g_path_get_dirname(anchor);
    return g_canonicalize_filename(path, folder);
}

char *files_resolve(const char *anchor, const char *path) {
    g_autofree char *as_named = beside(anchor, path);
    if (g_file_test(as_named, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&as_named);
    /* A suite that is reached through a symbolic link was written for the place where it really lies. */
    g_autofree char *real_anchor = files_real_path(anchor);
    g_autofree char *as_linked = beside(real_anchor, path);
    return g_file_test(as_linked, G_FILE_TEST_EXISTS) ? g_steal_pointer(&as_linked)
                                                      : g_steal_pointer(&as_named);
}

GBytes *files_read(const char *path, const char *name, GError **error) {
    files_note(path);
    struct stat status;
    if (stat(path, &status) != 0) {
        int code = errno == ENOTDIR ? ENOENT : errno;
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(code),
                    "cannot read %s: %s; paths are relative to the suite file", name, g_strerror(code));
        return NULL;
    }
    if (!S_ISREG(status.st_mode))
        return fail_null(error, "cannot read %s: it is not a regular file; name one", name);
    if (status.st_size > (off_t)LIMIT_FILE_MIB << 20)
        return fail_null(error, "%s is larger than the limit of %d MiB; use a smaller file", name,
                         LIMIT_FILE_MIB);
    char *contents = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &contents, &size, error) ? g_bytes_new_take(contents, size) : NULL;
}

gboolean files_is_utf16(const char *text, size_t size) {
    return size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
}

int files_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *files_list(const char *folder) {
    files_note(folder);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (name[0] != '.')
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, files_compare_names);
    return names;
}

static void add_names(GPtrArray *names, const char *suite_root, const char *given) {
    g_autofree char *path = g_canonicalize_filename(given, suite_root);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(names, files_name(suite_root, path));
    g_autoptr(GPtrArray) entries = files_list(path);
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *entry = g_build_filename(path, entries->pdata[i], NULL);
        if (g_str_has_suffix(entry, ".lua") && g_file_test(entry, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(names, files_name(suite_root, entry));
    }
}

static void suite_file_free(void *data) {
    SuiteFile *file = data;
    g_free(file->name);
    g_free(file->path);
    g_free(file->home);
    g_free(file);
}

GPtrArray *files_find(const SuiteSource *source) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *path = source->paths; *path; path++)
        add_names(names, source->suite_root, *path);
    g_ptr_array_sort(names, files_compare_names);
    GPtrArray *files = g_ptr_array_new_with_free_func(suite_file_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_canonicalize_filename(name, source->suite_root);
        if (!g_hash_table_add(seen, files_real_path(path)))
            continue;
        SuiteFile *file = g_new(SuiteFile, 1);
        *file =
            (SuiteFile){g_strdup(name), g_steal_pointer(&path), g_canonicalize_filename(name, source->root)};
        g_ptr_array_add(files, file);
    }
    return files;
}
