#include "git/checkout.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "support/error.h"

#define GITLINK_PREFIX "160000 commit "
#define SECTION_PREFIX "submodule."

/* A repository or submodule at one commit, and the folder that it is written to. */
typedef struct {
    const Repository *repository;
    const char *commit;
    const char *folder;
    const char *index;
} Checkout;

static gboolean write_checkout(const Checkout *checkout, GError **error);

/* Returns a table from each submodule's name to its path, read from the .gitmodules in `folder`. */
static GHashTable *read_submodule_paths(const char *folder) {
    GHashTable *paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *file = folder ? g_build_filename(folder, ".gitmodules", NULL) : NULL;
    g_autofree char *settings = NULL;
    if (file && g_file_test(file, G_FILE_TEST_IS_REGULAR))
        settings = git_run(GIT_HERE, NULL, "config", "-z", "--file", file, "--get-regexp",
                           "^submodule\\..+\\.path$", NULL);
    for (const char *record = settings; record && *record; record = git_next_record(record)) {
        const char *name = record + strlen(SECTION_PREFIX);
        const char *end = strstr(name, ".path\n");
        if (end)
            g_hash_table_insert(paths, g_strndup(name, (gsize)(end - name)),
                                g_strdup(end + strlen(".path\n")));
    }
    return paths;
}

/* Git refuses ".." here too, since a commit must not point to a repository outside this one. */
static gboolean leads_outside(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    return g_strv_contains((const char *const *)parts, "..");
}

static const char *name_at(GHashTable *paths, const char *path) {
    GHashTableIter iterator;
    gpointer name = NULL;
    gpointer value = NULL;
    for (g_hash_table_iter_init(&iterator, paths); g_hash_table_iter_next(&iterator, &name, &value);)
        if (g_str_equal(value, path) && !leads_outside(name))
            return name;
    return NULL;
}

static void add_if_present(GPtrArray *git_dirs, const char *folder, const char *first, const char *second) {
    g_autofree char *path = folder ? g_build_filename(folder, first, second, NULL) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        g_ptr_array_add(git_dirs, g_steal_pointer(&path));
}

/* Lists where a submodule's objects may be. Git files them under its name, and keeps them when it is moved or
 * removed. One that was cloned in place has them in its own folder. */
static GPtrArray *find_git_dirs(const Repository *parent, const char *name, const char *path_now) {
    GPtrArray *git_dirs = g_ptr_array_new_with_free_func(g_free);
    if (name) {
        add_if_present(git_dirs, parent->git_dir, "modules", name);
        add_if_present(git_dirs, parent->common_dir, "modules", name);
    }
    add_if_present(git_dirs, parent->top, path_now, ".git");
    return git_dirs;
}

/* Resolves `git_dir`, which may be a file that points to it. Returns NULL if it lacks the commit. */
static char *git_dir_with_commit(const char *git_dir, const Checkout *submodule) {
    g_autofree char *peeled = g_strconcat(submodule->commit, "^{commit}", NULL);
    char *output = git_run((GitPlace){submodule->folder, git_dir, NULL}, NULL, "rev-parse",
                           "--absolute-git-dir", peeled, NULL);
    if (output)
        output[strcspn(output, "\n")] = '\0';
    return output;
}

static gboolean is_left_empty(const char *folder) {
    g_autoptr(GDir) entries = folder ? g_dir_open(folder, 0, NULL) : NULL;
    return entries && !g_dir_read_name(entries);
}

static gboolean fail_unfetched(const char *path, const char *commit, const char *git_dir, GError **error) {
    g_autofree char *quoted = g_shell_quote(git_dir);
    /* The command needs --work-tree, since a removed submodule's settings name a missing folder. */
    return fail(error,
                "the submodule %s needs commit %s, which has not been fetched; fetch it:\n"
                "  git --git-dir=%s --work-tree=. fetch --no-recurse-submodules origin %s",
                path, commit, quoted, commit);
}

static gboolean write_submodule(const Checkout *parent, const char *path, const char *commit,
                                const char *name, const char *path_now, GError **error) {
    const char *parent_top = parent->repository->top;
    g_autofree char *top = parent_top ? g_build_filename(parent_top, path_now, NULL) : NULL;
    g_autofree char *folder = g_build_filename(parent->folder, path, NULL);
    Repository repository = {.top = top};
    Checkout submodule = {&repository, commit, folder, parent->index};
    g_autoptr(GPtrArray) git_dirs = find_git_dirs(parent->repository, name, path_now);
    for (guint i = 0; i < git_dirs->len; i++) {
        g_autofree char *git_dir = git_dir_with_commit(git_dirs->pdata[i], &submodule);
        repository.git_dir = git_dir;
        if (git_dir)
            return write_checkout(&submodule, error);
    }
    /* A submodule that the user has not checked out stays empty here too. */
    return git_dirs->len == 0 || is_left_empty(top) ||
           fail_unfetched(path, commit, git_dirs->pdata[0], error);
}

static gboolean write_submodules(const Checkout *checkout, GitPlace place, GError **error) {
    g_autofree char *entries = git_run(place, error, "ls-tree", "-r", "-d", "-z", checkout->commit, NULL);
    if (!entries)
        return FALSE;
    g_autoptr(GHashTable) paths_then = NULL;
    g_autoptr(GHashTable) paths_now = NULL;
    for (const char *entry = entries; *entry; entry = git_next_record(entry)) {
        if (!g_str_has_prefix(entry, GITLINK_PREFIX))
            continue;
        if (!paths_then) {
            paths_then = read_submodule_paths(checkout->folder);
            paths_now = read_submodule_paths(checkout->repository->top);
        }
        g_auto(GStrv) parts = g_strsplit(entry + strlen(GITLINK_PREFIX), "\t", 2);
        const char *path = parts[1];
        const char *name = name_at(paths_then, path);
        const char *moved = name ? g_hash_table_lookup(paths_now, name) : NULL;
        if (!write_submodule(checkout, path, parts[0], name, moved && !leads_outside(moved) ? moved : path,
                             error))
            return FALSE;
    }
    return TRUE;
}

/* With an index of its own, read-tree writes what a checkout would: unlike `git archive` it applies no export
 * attributes, and unlike `git worktree` it records nothing in the repository. */
static gboolean write_checkout(const Checkout *checkout, GError **error) {
    GitPlace place = {checkout->folder, checkout->repository->git_dir, checkout->index};
    g_autofree char *output = git_run(place, error, "-c", "core.sparseCheckout=false", "read-tree", "--reset",
                                      "-u", "--no-recurse-submodules", checkout->commit, NULL);
    g_unlink(checkout->index);
    if (!output)
        g_prefix_error(error, "cannot write commit %s to %s (TMPDIR names the place): ", checkout->commit,
                       checkout->folder);
    return output && write_submodules(checkout, place, error);
}

char *checkout_commit(const Repository *repository, const char *commit, const Scratch *scratch,
                      GError **error) {
    g_autofree char *folder = g_build_filename(scratch->path, "tree", NULL);
    g_autofree char *index = g_build_filename(scratch->path, "index", NULL);
    if (g_mkdir(folder, 0777) != 0)
        return fail_null(error, "cannot make the folder %s (TMPDIR names the place): %s", folder,
                         g_strerror(errno));
    Checkout checkout = {repository, commit, folder, index};
    return write_checkout(&checkout, error) ? g_steal_pointer(&folder) : NULL;
}
