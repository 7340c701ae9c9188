#include "git/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "git/checkout.h"
#include "git/revision.h"
#include "support/error.h"

#define COMMIT_HEADER "# branch.oid "
enum { SHORT_HASH = 7 };

static Tree *tree_new(void) {
    return g_memdup2(&(Tree){.builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)},
                     sizeof(Tree));
}

static gboolean is_checkout_top(const char *folder) {
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    g_autofree char *head = g_build_filename(git, "HEAD", NULL);
    return g_file_test(git, G_FILE_TEST_IS_REGULAR) || g_file_test(head, G_FILE_TEST_EXISTS);
}

/* Files can be measured without git, so where it is missing or distrusts the repository's owner, the tree
 * just has no commit. */
static void read_status(Tree *tree) {
    g_autofree char *status = git_run((GitPlace){.folder = tree->root}, NULL, "status", "--porcelain=v2",
                                      "-z", "--branch", "--no-ahead-behind", "--no-renames",
                                      "--untracked-files=normal", "--ignore-submodules=none", NULL);
    for (const char *record = status; record && *record; record = git_next_record(record)) {
        if (g_str_has_prefix(record, COMMIT_HEADER) && !g_str_has_suffix(record, "(initial)"))
            tree->commit = g_strdup(record + strlen(COMMIT_HEADER));
        tree->dirty |= *record != '#';
    }
}

/* With no `label`, it is named as the working tree. */
static Tree *open_directory(const char *path, const char *label, GError **error) {
    g_autofree char *root = realpath(path, NULL);
    if (!root)
        return fail_null(error,
                         "cannot use the directory %s: %s; a side that starts with . or / is a directory, "
                         "and any other a git revision",
                         path, g_strerror(errno));
    if (!g_file_test(root, G_FILE_TEST_IS_DIR))
        return fail_null(
            error, "%s is not a directory; name the project's folder, and a suite in it with --suite", path);
    Tree *tree = tree_new();
    tree->root = g_steal_pointer(&root);
    if (is_checkout_top(tree->root))
        read_status(tree);
    tree->label = label                          ? g_strdup(label)
                  : tree->commit && !tree->dirty ? g_strndup(tree->commit, SHORT_HASH)
                                                 : g_strdup("working tree");
    return tree;
}

/* Returns the nearest folder from `folder` upwards that is the top of a checkout, or NULL. */
static char *find_top(const char *folder) {
    if (is_checkout_top(folder))
        return g_strdup(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return g_str_equal(parent, folder) ? NULL : find_top(parent);
}

char *tree_working_root(GError **error) {
    g_autofree char *here = realpath(".", NULL);
    if (!here)
        return fail_null(error, "cannot use the current directory: %s; change to the project's folder",
                         g_strerror(errno));
    char *top = find_top(here);
    return top ? top : g_steal_pointer(&here);
}

Tree *tree_open_working(GError **error) {
    g_autofree char *root = tree_working_root(error);
    return root ? open_directory(root, NULL, error) : NULL;
}

static Tree *open_commit(const Repository *repository, const char *commit, const char *label,
                         GError **error) {
    g_autoptr(Tree) tree = tree_new();
    tree->commit = g_strdup(commit);
    tree->label = label ? g_strdup(label) : g_strndup(commit, SHORT_HASH);
    tree->scratch = scratch_new(error);
    tree->root = tree->scratch ? checkout_commit(repository, commit, tree->scratch, error) : NULL;
    return tree->root ? g_steal_pointer(&tree) : NULL;
}

/* Only such names make good labels: "HEAD~2" means another commit by the time the table is read. */
static gboolean names_branch_or_tag(const char *name, const char *commit) {
    gboolean is_hash = strlen(name) >= 4 && g_ascii_strncasecmp(commit, name, strlen(name)) == 0;
    return !is_hash && !strpbrk(name, "~^:") && !strstr(name, "@{") && !g_str_equal(name, "@") &&
           !g_str_has_suffix(name, "HEAD");
}

Tree *tree_open(const char *name, GError **error) {
    if (*name == '.' || *name == '/')
        return open_directory(name, name, error);
    g_autoptr(Repository) repository = repository_open(error);
    if (!repository) {
        g_prefix_error(error, "cannot look up the revision \"%s\": ", name);
        return NULL;
    }
    g_autofree char *commit = revision_resolve(repository, name, error);
    return commit ? open_commit(repository, commit, names_branch_or_tag(name, commit) ? name : NULL, error)
                  : NULL;
}

Tree *tree_open_merge_base(GError **error) {
    g_autoptr(Repository) repository = repository_open(error);
    if (!repository) {
        g_prefix_error(error, "cannot find a base to compare with: ");
        return NULL;
    }
    g_autofree char *branch = NULL;
    g_autofree char *commit = revision_merge_base(repository, &branch, error);
    return commit ? open_commit(repository, commit, branch, error) : NULL;
}

void tree_free(Tree *tree) {
    g_clear_pointer(&tree->scratch, scratch_free);
    g_free(tree->root);
    g_free(tree->label);
    g_hash_table_unref(tree->builds);
    g_free(tree->commit);
    g_free(tree);
}
