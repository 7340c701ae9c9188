/* What the pull-request comment says, and what it leaves out when it is too long. */
#include <math.h>
#include <string.h>

#include "report/comment.h"
#include "support/sample_run.h"
#include "support/sandbox.h"

enum { LIMIT = 65536 };

static char *render(const Run *run) {
    char *comment =
        comment_render(run, &(CommentStyle){.artifact_url = "https://example.com/1", .limit = LIMIT});
    g_assert_cmpuint(strlen(comment), <=, LIMIT);
    g_assert_true(g_utf8_validate(comment, -1, NULL));
    assert_contains(comment, "## Benchmark Plots");
    return comment;
}

static void test_order_of_parts(void) {
    g_autoptr(Run) run = sample_comparison(3);
    sample_row(run, "broken", 100, NAN, VERDICT_FAILED);
    sample_check(run, "broken", SIDE_HEAD, STATUS_FAILED);
    g_autofree char *comment = render(run);
    const char *const parts[] = {"## Benchmark Results\n\n🔴 **New faults, and slower.** 4 rows",
                                 "on Test CPU\n",
                                 "### New faults",
                                 "clgauge check --filter broken",
                                 "### Changed rows",
                                 "| broken |",
                                 "**50% slower**",
                                 "<details><summary>Show table</summary>\n\n|",
                                 "| kernel0/Float32/64 |",
                                 "</details>",
                                 "commit 111111111111",
                                 "OpenCL 3.0 PoCL",
                                 "interquartile range",
                                 "below 1, c54509b takes longer",
                                 "(https://example.com/1)"};
    const char *rest = comment;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_contains(rest, parts[i]);
        rest = strstr(rest, parts[i]);
    }
    assert_lacks(comment, "too long");
}

static void test_old_fault_is_no_regression(void) {
    g_autoptr(Run) run = sample_run(RUN_COMPARE);
    sample_row(run, "k", 100, 100, VERDICT_SAME);
    sample_check(run, "old", SIDE_BASE, STATUS_FAILED);
    sample_check(run, "old", SIDE_HEAD, STATUS_FAILED);
    g_autofree char *comment = render(run);
    assert_contains(comment, "🟢 **No regression found.**");
    assert_contains(comment, "<summary>Faults on both sides (1)</summary>");
    assert_lacks(comment, "Changed rows");
}

static void test_green_takes_evidence(void) {
    static const struct {
        Verdict verdict;
        guint missing_shard;
        const char *expected, *reason;
    } CASES[] = {{VERDICT_FAILED, 0, "🔴 **New faults.", "**failed**"},
                 {VERDICT_SKIPPED, 0, "🟡 **Needs a review", "no case could be run"},
                 {VERDICT_UNSURE, 0, "🟡 **Needs a review", "it may well be slower"},
                 {VERDICT_SAME, 2, "🟡 **Needs a review", "some shards are missing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = sample_run(RUN_COMPARE);
        Row *row = sample_row(run, "k", 100, 100, CASES[i].verdict);
        if (CASES[i].verdict == VERDICT_UNSURE)
            row_add_note(row, reason_new(REASON_UNDECIDED));
        if (CASES[i].missing_shard)
            g_array_append_val(run->missing_shards, CASES[i].missing_shard);
        g_autofree char *comment = render(run);
        assert_contains(comment, CASES[i].expected);
        assert_contains(comment, CASES[i].reason);
    }
}

static void test_unchanged_rows_go_first(void) {
    g_autoptr(Run) run = sample_comparison(5000);
    g_autofree char *comment = render(run);
    assert_contains(strstr(comment, "Show table"), "**50% slower**");
    assert_contains(comment, " unchanged rows are left out");
    assert_lacks(comment, " changed row");
    g_assert_cmpuint(strlen(comment), >, LIMIT - 3000);
}

static void test_everything_is_too_long(void) {
    g_autoptr(Run) run = sample_run(RUN_COMPARE);
    g_autoptr(GString) log = g_string_new(NULL);
    while (log->len < 100000)
        g_string_append(log, "é<");
    g_free(run->sides[SIDE_HEAD].device);
    run->sides[SIDE_HEAD].device = g_strdup(log->str);
    sample_row(run, log->str, 100, 101, VERDICT_SLOWER);
    for (guint i = 0; i < 2000; i++) {
        g_autofree char *name = g_strdup_printf("k/%u", i);
        sample_row(run, name, 100, 200 + i, VERDICT_SLOWER);
        Check *check = sample_check(run, name, SIDE_HEAD, i % 2 ? STATUS_SKIPPED : STATUS_FAILED);
        g_ptr_array_add(check->not_run, reason_quoting(REASON_TEXT, name));
        if (i == 0)
            check_add_fault(check, FAULT_BUILD, NULL, reason_quoting(REASON_TEXT, log->str));
    }
    g_autofree char *comment = render(run);
    assert_contains(comment, "the rest is in the HTML report)</pre>");
    assert_contains(comment, "clgauge check --filter k/0\n");
    assert_contains(comment, " cases are left out");
    assert_contains(comment, ":-- |\n| k/1999 |");
    assert_contains(comment, " changed rows are left out");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/comment/order-of-parts", test_order_of_parts);
    g_test_add_func("/report/comment/old-fault-is-no-regression", test_old_fault_is_no_regression);
    g_test_add_func("/report/comment/green-takes-evidence", test_green_takes_evidence);
    g_test_add_func("/report/comment/unchanged-rows-go-first", test_unchanged_rows_go_first);
    g_test_add_func("/report/comment/everything-is-too-long", test_everything_is_too_long);
    return g_test_run();
}
