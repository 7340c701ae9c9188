/* scripts/track-branch, against a bare repository. */
#include "support/tracked.h"

#define SCRIPT "\"$SOURCE_DIR/scripts/track-branch\"" ONE_ROW
#define SHOW                                                                                                 \
    "git -C .git/remote cat-file blob clgauge-data:clgauge.db > .git/data.db && clgauge history --db "       \
    ".git/data.db --format json"

static Sandbox *start_project(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    commit_tagged(box, "first");
    sandbox_expect(box, 0,
                   "git clone --quiet --bare . .git/remote && git remote add origin \"$PWD/.git/remote\"");
    return box;
}

/* The whole job for the newer commit runs while the older one is about to push. */
static void overlap(Sandbox *box, const char *older, const char *newer) {
    sandbox_write(box, ".git/hooks/pre-push",
                  "#!/bin/sh\nrm \"$0\"\ncd .git/newer && exec env -u GIT_DIR -u GIT_PREFIX " SCRIPT
                  " < /dev/null >&2\n");
    sandbox_expect(
        box, 0,
        "chmod +x .git/hooks/pre-push && rm -rf .git/newer && git clone --quiet --branch %s . .git/newer && "
        "git -C .git/newer remote set-url origin \"$PWD/.git/remote\" && git checkout --quiet %s && " SCRIPT
        " && git checkout --quiet main",
        newer, older);
    assert_contains(box->err, "rejected");
}

static void test_overlapping_pushes(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_notes(box, "notes");
    overlap(box, "first", "notes");
    commit_work(box, "slow", 400);
    commit_work(box, "fast", 50);
    overlap(box, "slow", "fast");
    sandbox_expect(box, 0, SHOW);
    assert_points(box, "spin/1000", ". = slower faster");
    sandbox_expect(box, 0,
                   "git status --porcelain && git branch --format='%%(refname)' && "
                   "git -C .git/remote rev-list --count clgauge-data && git -C .git/remote ls-tree "
                   "--name-only clgauge-data");
    g_assert_cmpstr(box->out, ==, "refs/heads/main\n4\nclgauge.db\nindex.html\n");
}

static void test_refusals(void) {
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 2, "DATA_BRANCH=main " SCRIPT);
    assert_contains(box->err, "not a data branch");
    sandbox_expect(box, 2, "DATA_REMOTE=\"$PWD/nowhere\" " SCRIPT);
    assert_contains(box->err, "cannot reach");
    sandbox_expect(box, 2, SCRIPT " --suite missing");
    sandbox_expect(box, 0, "git -C .git/remote branch --format='%%(refname)'");
    g_assert_cmpstr(box->out, ==, "refs/heads/main\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/track-branch/overlapping-pushes", test_overlapping_pushes);
    g_test_add_func("/track-branch/refusals", test_refusals);
    return g_test_run();
}
