#include <signal.h>
#include <sys/wait.h>

#include "support/forked.h"
#include "support/rights.h"
#include "support/sandbox.h"

static void test_removes_read_only_folders_but_follows_no_link(void) {
    rights_drop();
    Sandbox *outside = sandbox_new();
    sandbox_write(outside, "kept", "");
    Sandbox *box = sandbox_new();
    g_autofree char *path = g_strdup(box->scratch->path);
    sandbox_write(box, "a/b/file", "");
    sandbox_expect(box, 0, "ln -s '%s' a/link && chmod 0 a/b && chmod 500 a", outside->root);
    sandbox_free(box);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    sandbox_expect(outside, 0, "test -f kept");
    sandbox_free(outside);
    rights_restore();
}

static void die_holding_a_folder(const char *note) {
    const Scratch *scratch = scratch_new(NULL);
    g_assert_true(g_file_set_contents(note, scratch->path, -1, NULL));
    g_assert_no_errno(raise(SIGKILL));
}

static void test_removes_only_abandoned_folders(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *note = sandbox_path(box, "note");
    g_assert_no_errno(waitpid(forked_start(die_holding_a_folder, note), NULL, 0));
    scratch_free(scratch_new(NULL));
    /* Another test's process may have been first to start removing it. */
    sandbox_expect(box, 0, "path=$(cat note) && { flock \"$path/\" true; test ! -e \"$path\"; }");
}

static void use_many_folders(G_GNUC_UNUSED const char *unused) {
    for (int i = 0; i < 200; i++) {
        g_autoptr(Scratch) scratch = scratch_new(NULL);
        g_assert_nonnull(scratch);
        g_autofree char *file = g_build_filename(scratch->path, "file", NULL);
        g_assert_true(g_file_set_contents(file, "", 0, NULL));
    }
}

static void test_owners_at_once(void) {
    pid_t owners[8];
    for (size_t i = 0; i < G_N_ELEMENTS(owners); i++)
        owners[i] = forked_start(use_many_folders, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(owners); i++)
        forked_finish(owners[i]);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scratch/read-only-and-links", test_removes_read_only_folders_but_follows_no_link);
    g_test_add_func("/scratch/abandoned", test_removes_only_abandoned_folders);
    g_test_add_func("/scratch/owners-at-once", test_owners_at_once);
    return g_test_run();
}
