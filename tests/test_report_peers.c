/* Reports as other programs read them. A test whose program is not installed is skipped. */
#include <math.h>

#include "report/comment.h"
#include "report/format.h"
#include "support/sample_run.h"
#include "support/sandbox.h"

#define COMPARE_PY "/usr/share/benchmark/compare.py"

static void write_gbench(Sandbox *box, const char *path, double time_ns) {
    g_autoptr(Run) run = sample_run(RUN_PLAIN);
    sample_row(run, "k/64", NAN, time_ns, VERDICT_NONE)->bytes[SIDE_HEAD] = 768;
    sample_row(run, "k/128", NAN, NAN, VERDICT_FAILED);
    sample_row(run, "k/256", NAN, 5000, VERDICT_NONE);
    g_autofree char *report = report_render(run, &(ReportStyle){.format = FORMAT_GBENCH}, NULL);
    sandbox_write(box, path, report);
}

static void test_compare_py(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (sandbox_run(box, "test -f " COMPARE_PY " && /usr/bin/python3 -c 'import scipy'") != 0) {
        g_test_skip("libbenchmark-tools or python3-scipy is not installed");
        return;
    }
    write_gbench(box, "old.json", 2000);
    write_gbench(box, "new.json", 3000);
    sandbox_expect(box, 0,
                   "/usr/bin/python3 -B " COMPARE_PY " --no-color benchmarks old.json new.json | tr -s ' '");
    assert_contains(box->out, "k/64_median +0.5000 +0.0833 2000 3000 12000 13000");
    assert_contains(box->out, "k/256_median +0.0000 +0.0000 5000 5000");
    assert_contains(box->out, "U Test, Repetitions: 5 vs 5");
    assert_lacks(box->out, "k/128");
}

static void assert_count(Sandbox *box, const char *pattern, int expected) {
    sandbox_expect(box, 0, "grep -o '%s' page.html | wc -l", pattern);
    g_assert_cmpint(g_ascii_strtoll(box->out, NULL, 10), ==, expected);
}

static void test_github_markdown(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (sandbox_run(box, "command -v cmark-gfm") != 0) {
        g_test_skip("cmark-gfm is not installed");
        return;
    }
    g_autoptr(Run) run = sample_awkward();
    sample_row(run, "[a](http://example.com) www.example.com _b_ ~c~ &lt; \\|", 1, 1, VERDICT_SAME);
    g_autofree char *comment = comment_render(
        run,
        &(CommentStyle){.job = AWKWARD_TEXT, .artifact_url = "https://example.com/a) <b>", .limit = 65536});
    sandbox_write(box, "comment.md", comment);
    sandbox_expect(box, 0,
                   "cmark-gfm --unsafe -e table -e autolink -e strikethrough comment.md | tee page.html");
    assert_contains(box->out, ">=a|b `touch ran` @\u200bname &lt;/details&gt;&lt;script&gt;");
    assert_contains(box->out,
                    ">[a](http:\u200b//example.com) ww\u200bw.example.com _b_ ~c~ &amp;lt; \\|</td>");
    assert_contains(box->out, "href=\"https://example.com/a%29%20%3Cb%3E\"");
    assert_count(box, "<td", 4 * 5);
    assert_count(box, "</details>", 2);
    assert_count(box, "<a ", 1);
    assert_count(box, "<script\\|<em>\\|<del>\\|@name", 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/peers/compare-py", test_compare_py);
    g_test_add_func("/report/peers/github-markdown", test_github_markdown);
    return g_test_run();
}
