#include "support/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

#define PREFIX "clgauge-scratch-"
/* Made once the folder is locked, so that a folder without it is either brand new or not ours. */
#define MARKER ".locked"

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int type,
                        G_GNUC_UNUSED struct FTW *place) {
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void remove_if_abandoned(const char *path) {
    int folder = open_folder(path);
    if (folder < 0)
        return;
    struct stat status;
    if (fstatat(folder, MARKER, &status, 0) == 0 && status.st_uid == geteuid() &&
        flock(folder, LOCK_EX | LOCK_NB) == 0)
        remove_tree(path);
    close(folder);
}

static void remove_abandoned(void) {
    g_autoptr(GDir) folder = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        remove_if_abandoned(path);
    }
}

Scratch *scratch_new(GError **error) {
    remove_abandoned();
    g_autofree char *path = g_dir_make_tmp(PREFIX "XXXXXX", error);
    if (!path) {
        g_prefix_error(error, "cannot make a temporary folder (TMPDIR names the place): ");
        return NULL;
    }
    g_autoptr(Scratch) scratch = g_new0(Scratch, 1);
    scratch->path = g_canonicalize_filename(path, NULL);
    scratch->lock = open_folder(path);
    flock(scratch->lock, LOCK_EX);
    g_autofree char *marker = g_build_filename(path, MARKER, NULL);
    return g_file_set_contents(marker, "", 0, error) ? g_steal_pointer(&scratch) : NULL;
}

void scratch_free(Scratch *scratch) {
    remove_tree(scratch->path);
    close(scratch->lock);
    g_free(scratch->path);
    g_free(scratch);
}
