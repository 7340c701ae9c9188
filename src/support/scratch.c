#include "support/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

#define PREFIX "clgauge-scratch-"
#define TEMPLATE PREFIX "XXXXXX"
#define CANNOT_MAKE "cannot make a temporary folder (TMPDIR names the place): "

/* A signal handler removes the folders listed here. The next process removes any that did not fit. */
static const char *_Atomic in_use[32];

static void replace_in_use(const char *old, const char *new) {
    for (size_t i = 0; i < G_N_ELEMENTS(in_use); i++)
        if (atomic_compare_exchange_strong(&in_use[i], &(const char *){old}, new))
            return;
}

static int open_folder(int parent, const char *path) {
    return openat(parent, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Removes a tree without following links. It allocates nothing, so that a signal handler can call it. */
static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0)
        return;
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode))
        return;
    /* Builds leave read-only folders behind, whose entries could not be removed. */
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        fchmodat(parent, name, S_IRWXU, 0);
    int folder = open_folder(parent, name);
    struct dirent64 entries[4];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
                remove_at(folder, entry->d_name);
            at += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

/* Only the lock marks a folder as in use, so it does not matter at what point its owner was killed. */
static void remove_if_abandoned(const char *path) {
    int folder = open_folder(AT_FDCWD, path);
    if (folder < 0)
        return;
    struct stat status;
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && flock(folder, LOCK_EX | LOCK_NB) == 0)
        remove_at(AT_FDCWD, path);
    close(folder);
}

static void remove_abandoned(void) {
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, PREFIX) || strlen(name) != strlen(TEMPLATE))
            continue;
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        remove_if_abandoned(path);
    }
}

/* Returns NULL with errno ENOENT if another process removed the folder before it was locked. */
static Scratch *lock_new_folder(const char *path) {
    int lock = open_folder(AT_FDCWD, path);
    if (lock < 0)
        return NULL;
    (void)TEMP_FAILURE_RETRY(flock(lock, LOCK_EX));
    char *absolute = realpath(path, NULL);
    if (!absolute) {
        close(lock);
        return NULL;
    }
    Scratch *scratch = g_new0(Scratch, 1);
    *scratch = (Scratch){absolute, lock};
    replace_in_use(NULL, absolute);
    return scratch;
}

Scratch *scratch_new(GError **error) {
    remove_abandoned();
    Scratch *scratch = NULL;
    while (!scratch) {
        g_autofree char *path = g_dir_make_tmp(TEMPLATE, error);
        if (!path) {
            g_prefix_error(error, CANNOT_MAKE);
            return NULL;
        }
        scratch = lock_new_folder(path);
        if (!scratch && errno != ENOENT)
            return fail_null(error, CANNOT_MAKE "%s", g_strerror(errno));
    }
    return scratch;
}

void scratch_remove_all(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(in_use); i++) {
        const char *path = in_use[i];
        if (path)
            remove_at(AT_FDCWD, path);
    }
}

void scratch_free(Scratch *scratch) {
    remove_at(AT_FDCWD, scratch->path);
    replace_in_use(scratch->path, NULL);
    close(scratch->lock);
    g_free(scratch->path);
    g_free(scratch);
}
