/* clgauge bisect, on real commits and a real device. */
#include "support/tracked.h"

#define BISECT "clgauge bisect" ONE_ROW " "

/* `tag` is NULL where no commit may be named. */
static void assert_answer(Sandbox *box, const char *answer, const char *tag, size_t suspects) {
    g_assert_cmpstr(json_get_text(box->json, "answer"), ==, answer);
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "suspects")), ==, suspects);
    g_autofree char *named = g_strdup(json_get_text(box->json, "commit"));
    if (tag)
        sandbox_expect(box, 0, "git rev-parse %s", tag);
    g_assert_cmpstr(named, ==, tag ? g_strchomp(box->out) : NULL);
}

static void commit_unbuildable(Sandbox *box, const char *tag) {
    sandbox_write(box, "kernels/work.h", "this does not compile\n");
    commit_tagged(box, tag);
}

static Sandbox *start_project(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    commit_tagged(box, "good");
    commit_notes(box, "notes");
    return box;
}

static void test_slower(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_work(box, "harmless", 51);
    commit_unbuildable(box, "broken");
    commit_work(box, "mended", 52);
    commit_work(box, "culprit", 500);
    commit_notes(box, "after");
    commit_work(box, "bad", 501);
    sandbox_write(box, "kernels/work.h", "an edit that is not committed\n");
    sandbox_expect(box, 0, BISECT "good bad");
    assert_contains(box->err, "broken: skipped");
    g_assert_cmpfloat(json_get_number(json_object_get(box->json, "step"), "ratio"), <, 0.4);
    assert_answer(box, "found", "culprit", 1);
    sandbox_expect(box, 0, "git status --porcelain --branch");
    g_assert_cmpstr(box->out, ==, "## main\n M kernels/work.h\n");
    sandbox_expect(box, 0, BISECT "mended culprit --format text");
    assert_contains(box->out, "This commit made spin/1000 ");
    sandbox_expect(box, 1, BISECT "good mended");
    assert_answer(box, "no-change", NULL, 0);
}

static void test_fault(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_unbuildable(box, "broken");
    commit_work(box, "mended", 50);
    project_break(box, ".");
    commit_tagged(box, "culprit");
    commit_work(box, "bad", 51);
    sandbox_expect(box, 0, BISECT "good bad");
    g_assert_cmpstr(json_get_text(box->json, "fault"), ==, "out-of-bounds");
    assert_answer(box, "found", "culprit", 1);
    sandbox_expect(box, 0, BISECT "good broken");
    assert_answer(box, "found", "broken", 1);
}

static void test_check_that_a_suite_edit_fails(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "sed -i s/^benchmark/check/ bench/spin.lua");
    commit_tagged(box, "good");
    commit_notes(box, "notes");
    sandbox_expect(box, 0, "sed -i 's/2 \\* i/3 * i/' bench/spin.lua");
    commit_tagged(box, "culprit");
    commit_notes(box, "bad");
    sandbox_expect(box, 0, BISECT "good bad");
    assert_answer(box, "found", "culprit", 1);
    sandbox_expect(box, 1, BISECT "good notes --format markdown");
    assert_contains(box->out, "has no fault at the bad commit");
}

static void test_hidden(void) {
    g_autoptr(Sandbox) box = start_project();
    commit_unbuildable(box, "broken");
    commit_notes(box, "still");
    commit_work(box, "bad", 500);
    sandbox_expect(box, 1, BISECT "good bad");
    assert_answer(box, "hidden", NULL, 3);
}

static void test_gradual(void) {
    g_autoptr(Sandbox) box = start_project();
    for (int work = 100; work <= 3200; work *= 2) {
        g_autofree char *tag = g_strdup_printf("work%d", work);
        commit_work(box, tag, work);
    }
    sandbox_expect(box, 1, BISECT "good HEAD");
    assert_answer(box, "gradual", NULL, 1);
}

static void test_refusals(void) {
    static const char *const CASES[][2] = {
        {"good notes", "needs --filter"},
        {"good --filter spin", "too few arguments"},
        {"notes good --filter spin", "name the older commit first"},
        {"good good --filter spin", "are the same"},
        {"good notes --filter nothing", "matches no case"},
        {"good notes --filter spin --format csv", "text, markdown or json"},
        {"good larger --filter spin/1000", "--suite-from head"},
    };
    g_autoptr(Sandbox) box = start_project();
    sandbox_expect(box, 0, "sed -i 's/p\\.n/(2 * p.n)/g' bench/spin.lua");
    commit_tagged(box, "larger");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        sandbox_expect(box, 2, "clgauge bisect %s", CASES[i][0]);
        assert_contains(box->err, CASES[i][1]);
    }
    sandbox_expect(box, 1, BISECT "good larger --suite-from head");
    assert_answer(box, "no-change", NULL, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bisect/slower", test_slower);
    g_test_add_func("/bisect/fault", test_fault);
    g_test_add_func("/bisect/check-that-a-suite-edit-fails", test_check_that_a_suite_edit_fails);
    g_test_add_func("/bisect/hidden", test_hidden);
    g_test_add_func("/bisect/gradual", test_gradual);
    g_test_add_func("/bisect/refusals", test_refusals);
    return g_test_run();
}
