#include <string.h>
#include <unistd.h>

#include "git/tree.h"
#include "support/rights.h"
#include "support/sandbox.h"

#define SUBMODULE "git -c protocol.file.allow=always submodule -q "
#define LISTING "find . -printf '%%p %%s %%T@ %%C@\\n' | sort"

static char **original_environment;

static void use_environment(char **environment) {
    clearenv();
    for (; *environment; environment++) {
        g_auto(GStrv) parts = g_strsplit(*environment, "=", 2);
        g_setenv(parts[0], parts[1], TRUE);
    }
}

static void enter(const Sandbox *box, const char *folder) {
    g_autofree char *path = sandbox_path(box, folder);
    g_assert_no_errno(chdir(path));
    use_environment(box->environment);
}

static void commit_version(Sandbox *box, const char *version) {
    sandbox_write(box, "src/version", version);
    sandbox_commit(box, version);
}

/* main has the versions one and two; feature, which is checked out, adds three. */
static Sandbox *project_new(void) {
    use_environment(original_environment);
    Sandbox *box = sandbox_new();
    commit_version(box, "one");
    commit_version(box, "two");
    sandbox_expect(box, 0, "git switch -qc feature");
    commit_version(box, "three");
    enter(box, ".");
    return box;
}

/* NULL stands for the merge base. */
static Tree *try_side(const char *name, GError **error) {
    return name ? tree_open(name, error) : tree_open_merge_base(error);
}

static Tree *open_side(const char *name) {
    g_autoptr(GError) error = NULL;
    Tree *tree = try_side(name, &error);
    g_assert_no_error(error);
    return tree;
}

static void assert_file(const Tree *tree, const char *path, const char *expected) {
    g_autofree char *file = g_build_filename(tree->root, path, NULL);
    g_autofree char *contents = NULL;
    g_file_get_contents(file, &contents, NULL, NULL);
    g_assert_cmpstr(contents, ==, expected);
}

/* A NULL label stands for the short hash. */
static void assert_side(const char *name, const char *label, const char *version) {
    g_autoptr(Tree) tree = open_side(name);
    g_autofree char *hash = g_strndup(tree->commit, 7);
    g_assert_cmpstr(tree->label, ==, label ? label : hash);
    assert_file(tree, "src/version", version);
}

static void assert_refused(const char *name, const char *words) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_side(name, &error));
    assert_contains(error->message, words);
}

/* Runs the command that ends the error's message. */
static void follow_remedy(Sandbox *box, const char *folder, const char *name, const char *words) {
    g_autoptr(GError) error = NULL;
    g_assert_null(try_side(name, &error));
    assert_contains(error->message, words);
    sandbox_expect(box, 0, "cd %s && %s", folder, strrchr(error->message, '\n'));
}

static void test_revisions(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0,
                   "git tag -am first v1 main~ && git update-ref refs/heads/-x main && git rev-parse main");
    const char *hash = g_strchomp(box->out);
    enter(box, "src");
    assert_side("main", "main", "two");
    assert_side("v1", "v1", "one");
    assert_side("-x", "-x", "two");
    assert_side("HEAD", NULL, "three");
    assert_side("HEAD~2", NULL, "one");
    assert_side(":/one", NULL, "one");
    assert_side(hash, NULL, "two");
    Tree *tree = open_side("main");
    g_assert_cmpstr(tree->commit, ==, hash);
    g_assert_false(tree->dirty);
    g_autofree char *root = g_strdup(tree->root);
    tree_free(tree);
    g_assert_false(g_file_test(root, G_FILE_TEST_EXISTS));
    const char *const unknown[] = {"mian", "", "--all", "^main", "main..feature", "main:src", "HEAD~9"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        assert_refused(unknown[i], "unknown revision");
    enter(box, ".");
    assert_refused("src", "write ./src");
    assert_refused("main...feature", "not a range");
}

static void test_every_file_is_written(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_write(box, ".gitattributes", "hidden/* export-ignore\nhidden/id export-subst\n");
    sandbox_write(box, "hidden/id", "$Format:%H$");
    sandbox_write(box, "-rf é/a b", "odd");
    sandbox_expect(box, 0, "ln -s hidden link && chmod +x hidden/id");
    sandbox_commit(box, "odd files");
    sandbox_expect(box, 0, "git sparse-checkout set --cone --sparse-index src && test ! -e hidden");
    g_autoptr(Tree) tree = open_side("HEAD");
    assert_file(tree, "link/id", "$Format:%H$");
    assert_file(tree, "-rf é/a b", "odd");
    sandbox_expect(box, 0, "cd '%s' && test -L link && test -x hidden/id", tree->root);
}

static void test_checkout_is_untouched(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(
        box, 0,
        "echo stashed > src/version && git stash -q && echo staged > new && git add new && "
        "git config core.splitIndex true && git config core.untrackedCache true && "
        "mkdir -p .git/hooks && for hook in post-checkout post-index-change reference-transaction; do "
        "printf '#!/bin/sh\\ntouch \"%%s/ran\"\\n' \"$PWD\" > .git/hooks/$hook; done && "
        "chmod +x .git/hooks/* && touch -d yesterday src/version && " LISTING " > ../before");
    /* What git gives a hook. */
    g_setenv("GIT_DIR", ".git", TRUE);
    g_setenv("GIT_INDEX_FILE", ".git/index", TRUE);
    g_assert_no_errno(chdir("src"));
    assert_side(NULL, "main", "two");
    g_autoptr(Tree) working = tree_open_working(NULL);
    g_assert_true(working->dirty);
    sandbox_expect(box, 0, LISTING " | diff ../before -");
}

static void test_read_only_checkout(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0, "chmod 755 .. && chmod -R a-w . && { test $EUID != 0 || chown -R %d .; }", NOBODY);
    rights_drop();
    assert_side(NULL, "main", "two");
    g_autoptr(Tree) working = tree_open_working(NULL);
    rights_restore();
    g_assert_cmpuint(strlen(working->label), ==, 7);
}

static void assert_working(const char *root, gboolean has_commit, gboolean dirty) {
    g_autoptr(Tree) tree = tree_open_working(NULL);
    g_assert_cmpstr(tree->root, ==, root);
    g_assert_null(tree->scratch);
    g_assert_cmpint(tree->commit != NULL, ==, has_commit);
    g_assert_cmpint(tree->dirty, ==, dirty);
    g_autofree char *hash = g_strndup(tree->commit, 7);
    g_assert_cmpstr(tree->label, ==, has_commit && !dirty ? hash : "working tree");
}

static void test_working_tree(void) {
    g_autoptr(Sandbox) box = project_new();
    enter(box, "src");
    sandbox_write(box, "results/.gitignore", "*\n");
    assert_working(box->root, TRUE, FALSE);
    sandbox_expect(box, 0, "git config status.showUntrackedFiles no && touch new");
    assert_working(box->root, TRUE, TRUE);
    sandbox_expect(box, 0, "rm new && echo edit >> src/version");
    assert_working(box->root, TRUE, TRUE);
}

static void test_directories(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0, "ln -s project ../link && git rev-parse HEAD");
    g_autoptr(Tree) top = open_side("../link/");
    g_assert_cmpstr(top->root, ==, box->root);
    g_assert_cmpstr(top->label, ==, "../link/");
    g_assert_cmpstr(top->commit, ==, g_strchomp(box->out));
    g_autoptr(Tree) inner = open_side("./src");
    assert_file(inner, "version", "three");
    g_assert_null(inner->commit);
    assert_refused("./missing", "./missing: No such file");
    assert_refused("./src/version", "not a directory");
}

static void test_without_history(void) {
    g_autoptr(Sandbox) box = project_new();
    g_setenv("PATH", box->root, TRUE);
    assert_refused("main", "git is not installed");
    assert_working(box->root, FALSE, FALSE);
    enter(box, ".");
    sandbox_expect(box, 0, "rm -rf .git");
    assert_refused(NULL, "not in a git repository");
    assert_refused("main", "not in a git repository");
    assert_working(box->root, FALSE, FALSE);
    sandbox_expect(box, 0, "git init -q");
    assert_refused(NULL, "no commits");
    assert_refused("HEAD", "no commits");
    assert_working(box->root, FALSE, TRUE);
}

static void test_default_branch(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0,
                   "git switch -q main && git commit -q --allow-empty -m later && git switch -q feature");
    assert_side(NULL, "main", "two");
    sandbox_expect(box, 0, "git branch -m main master");
    assert_side(NULL, "master", "two");
    sandbox_expect(box, 0, "git branch -m master stable");
    assert_refused(NULL, "cannot tell the default branch");
    sandbox_expect(box, 0, "git config init.defaultBranch stable");
    assert_side(NULL, "stable", "two");
    sandbox_expect(box, 0, "git branch -D stable");
    assert_side(NULL, "feature", "three");
    sandbox_expect(box, 0, "git branch main \"$(git commit-tree -m unrelated HEAD^{tree})\"");
    assert_refused(NULL, "no merge base");
}

static void test_remote_default_branch(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0,
                   "git branch -m main release/1 && git branch main release/1~ && git switch -q release/1 && "
                   "git clone -q . ../clone && cd ../clone && git switch -q feature && "
                   "git branch -f release/1 origin/main && git update-ref refs/remotes/fork/release/1 HEAD");
    enter(box, "../clone");
    assert_side(NULL, "release/1", "two");
    assert_side("main", "main", "one");
    sandbox_expect(
        box, 0,
        "git clone -q --bare . ../server && cd ../clone && git remote set-url origin \"$PWD/../server\" && "
        "git switch -q release/1 && git merge -q feature");
    assert_side(NULL, "release/1", "three");
    sandbox_expect(box, 0, "git -C ../clone remote set-url origin server:project");
    assert_side(NULL, "release/1", "three");
}

/* Its origin/HEAD is the branch that the checkout was on. */
static void test_clone_of_a_checkout(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0, "git clone -q . ../clone && git clone -q --depth 1 \"file://$PWD\" ../shallow");
    enter(box, "../shallow");
    follow_remedy(box, "../shallow", NULL, "shallow clone");
    assert_side(NULL, "main", "two");
    enter(box, "../clone");
    assert_side(NULL, "main", "two");
    sandbox_expect(box, 0, "git -C ../clone switch -q --detach");
    assert_side(NULL, "main", "two");
    sandbox_expect(box, 0,
                   "cd ../clone && git switch -q main && printf four >src/version && git commit -qam four && "
                   "git switch -qc fix");
    assert_side(NULL, "main", "four");
    sandbox_expect(
        box, 0, "cd ../clone && git switch -q feature && git branch -qD main && git branch -qrD origin/main");
    assert_side(NULL, "feature", "three");
}

static void test_partial_histories(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(
        box, 0,
        "git switch -q main && for name in a b; do git clone -q --depth 1 -b feature \"file://$PWD\" "
        "../$name; done && git clone -q --single-branch -b feature . ../c");
    enter(box, "../a");
    follow_remedy(box, "../a", NULL, "shallow clone");
    assert_side(NULL, "main", "two");
    enter(box, "../b");
    follow_remedy(box, "../b", "HEAD~2", "shallow clone");
    assert_side("HEAD~2", NULL, "one");
    enter(box, "../c");
    follow_remedy(box, "../c", NULL, "default branch");
    assert_side(NULL, "main", "two");
}

static void test_linked_worktree_and_bare(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0, "git worktree add -q --detach ../linked main~ && git clone -q --bare . ../bare");
    enter(box, "../linked/src");
    assert_side(NULL, "main", "one");
    g_autofree char *root = g_build_filename(box->scratch->path, "linked", NULL);
    assert_working(root, TRUE, FALSE);
    enter(box, "../bare");
    assert_side("feature", "feature", "three");
}

/* The tag "old" has "third party/lib", holding "inner", at their first versions; HEAD has their second. */
static Sandbox *project_with_submodules_new(void) {
    Sandbox *box = project_new();
    sandbox_expect(box, 0,
                   "set -e; save() { printf %%s $1 > v; git add -A; git commit -qm $1; }\n"
                   "cd ..; git init -q inner; git init -q lib\n"
                   "(cd inner; save inner1); (cd lib; " SUBMODULE "add ../inner inner; save lib1)\n"
                   "(cd project; " SUBMODULE "add ../lib 'third party/lib'; save top1; git tag old)\n"
                   "(cd inner; save inner2); (cd lib; " SUBMODULE "update --remote; save lib2)\n"
                   "cd project; " SUBMODULE "update --remote; save top2; " SUBMODULE
                   "update --init --recursive");
    return box;
}

static void assert_submodules(const char *name, const char *lib, const char *inner) {
    g_autoptr(Tree) tree = open_side(name);
    assert_file(tree, "third party/lib/v", lib);
    assert_file(tree, "third party/lib/inner/v", inner);
}

static void test_submodules(void) {
    g_autoptr(Sandbox) box = project_with_submodules_new();
    sandbox_expect(box, 0, "git config submodule.recurse true && " LISTING " > ../before");
    enter(box, "src");
    assert_submodules("old", "lib1", "inner1");
    assert_submodules("HEAD", "lib2", "inner2");
    assert_working(box->root, TRUE, FALSE);
    sandbox_expect(box, 0, LISTING " | diff ../before - && touch third\\ party/lib/inner/new");
    assert_working(box->root, TRUE, TRUE);
    sandbox_expect(box, 0, "rm third*/lib/inner/new && git worktree add -q ../linked");
    enter(box, "../linked");
    assert_submodules("old", "lib1", "inner1");
    enter(box, ".");
    sandbox_expect(box, 0, "git mv third*/lib moved && git commit -qm move");
    assert_submodules("old", "lib1", "inner1");
    sandbox_expect(box, 0, "git rm -qf moved && git commit -qm remove");
    assert_submodules("old", "lib1", "inner1");
}

static void test_submodule_cloned_in_place(void) {
    g_autoptr(Sandbox) box = project_new();
    sandbox_expect(box, 0,
                   "git clone -q . lib && git add lib && git commit -qm add && git -C lib checkout -q HEAD~");
    g_autoptr(Tree) tree = open_side("HEAD");
    assert_file(tree, "lib/src/version", "three");
}

static void test_submodules_not_fetched(void) {
    g_autoptr(Sandbox) box = project_with_submodules_new();
    sandbox_expect(box, 0, "git clone -q \"file://$PWD\" ../clone");
    enter(box, "../clone");
    assert_submodules("old", NULL, NULL);
    sandbox_expect(box, 0, "cd ../clone && " SUBMODULE "update --init --depth 1 && git rm -qf third*/lib");
    follow_remedy(box, "../clone", "old", "the submodule third party/lib needs commit");
    assert_submodules("old", "lib1", NULL);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_auto(GStrv) environment = g_get_environ();
    original_environment = environment;
    g_test_add_func("/git/revisions", test_revisions);
    g_test_add_func("/git/every-file-is-written", test_every_file_is_written);
    g_test_add_func("/git/checkout-is-untouched", test_checkout_is_untouched);
    g_test_add_func("/git/read-only-checkout", test_read_only_checkout);
    g_test_add_func("/git/working-tree", test_working_tree);
    g_test_add_func("/git/directories", test_directories);
    g_test_add_func("/git/without-history", test_without_history);
    g_test_add_func("/git/default-branch", test_default_branch);
    g_test_add_func("/git/remote-default-branch", test_remote_default_branch);
    g_test_add_func("/git/clone-of-a-checkout", test_clone_of_a_checkout);
    g_test_add_func("/git/partial-histories", test_partial_histories);
    g_test_add_func("/git/linked-worktree-and-bare", test_linked_worktree_and_bare);
    g_test_add_func("/git/submodules", test_submodules);
    g_test_add_func("/git/submodule-cloned-in-place", test_submodule_cloned_in_place);
    g_test_add_func("/git/submodules-not-fetched", test_submodules_not_fetched);
    return g_test_run();
}
