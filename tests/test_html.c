/* The HTML report in headless Chromium. Without the browser these tests are skipped. */
#include <math.h>
#include <string.h>

#include "report/format.h"
#include "support/sample_run.h"
#include "support/sandbox.h"

/* A headless window cannot be as narrow as a phone, but a frame can. */
static const char FRAME[] = "<script>onmessage = (e) => document.body.textContent = 'SEEN' + "
                            "encodeURIComponent(e.data) + ' '</script>"
                            "<iframe src=report.html width=%d height=800></iframe>";

/* What test_html.js saw, or NULL where the test is skipped. */
static json_t *browse(const Run *run, int width, gboolean is_dark) {
    g_autofree char *browser = g_find_program_in_path("chromium");
    if (!browser) {
        g_test_skip("chromium is not installed");
        return NULL;
    }
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *html = report_render(run, &(ReportStyle){.format = FORMAT_HTML}, NULL);
    g_autofree char *frame = g_strdup_printf(FRAME, width);
    sandbox_write(box, "report.html", html);
    sandbox_write(box, "frame.html", frame);
    sandbox_expect(box, 0,
                   "echo \"<script>$(cat \"$SOURCE_DIR/tests/test_html.js\")</script>\" >> report.html && "
                   "chromium --headless --no-sandbox --disable-gpu --user-data-dir=profile --no-proxy-server "
                   "--host-resolver-rules='MAP * ~NOTFOUND' --blink-settings=preferredColorScheme=%d "
                   "--allow-file-access-from-files --virtual-time-budget=20000 --dump-dom frame.html | "
                   "grep -o '<body>SEEN[^ ]*' | cut -c 11-",
                   !is_dark);
    g_autofree char *text = g_uri_unescape_string(box->out, NULL);
    json_t *seen = json_loads(text, 0, NULL);
    g_assert_nonnull(seen);
    g_assert_false(json_get_flag(seen, "overflows"));
    g_assert_cmpint(json_get_integer(seen, "requests"), ==, 0);
    g_assert_cmpint(json_get_integer(seen, "scripts"), ==, 2);
    return seen;
}

static void test_desktop(void) {
    g_autoptr(Run) run = sample_comparison(22);
    sample_row(run, "time_to_load", 1e8, 1e8, VERDICT_SAME);
    sample_row(run, "broken", 100, NAN, VERDICT_FAILED);
    sample_check(run, "broken", SIDE_HEAD, STATUS_FAILED);
    g_autoptr(json_t) seen = browse(run, 1280, FALSE);
    if (!seen)
        return;
    g_assert_cmpstr(json_get_text(seen, "background"), ==, "rgb(255, 255, 255)");
    g_assert_cmpint(json_get_integer(seen, "graphs"), ==, 3);
    g_assert_cmpstr(json_get_text(seen, "lowest_ratio"), ==, "kernel0/Float64/65536");
    g_assert_cmpstr(json_get_text(seen, "longest"), ==, "time_to_load");
    g_assert_cmpstr(json_get_text(seen, "last"), ==, "broken");
    g_assert_cmpstr(json_get_text(seen, "filtered"), ==, "kernel0/Float64/64");
    g_assert_cmpstr(json_get_text(seen, "changed"), ==, "broken,kernel0/Float64/65536");
    assert_contains(json_get_text(seen, "text"), "clgauge check --filter broken");
}

static void test_awkward_text_on_a_dark_phone(void) {
    g_autoptr(Run) run = sample_awkward();
    g_autoptr(json_t) seen = browse(run, 360, TRUE);
    if (!seen)
        return;
    g_assert_cmpstr(json_get_text(seen, "background"), ==, "rgb(20, 20, 20)");
    g_assert_cmpint(json_get_integer(seen, "graphs"), ==, 2);
    g_assert_cmpint(json_get_integer(seen, "histograms"), ==, 2);
    assert_contains(json_get_text(seen, "title"), "Benchmark Results");
    assert_contains(json_get_text(seen, "first"), "</details><script>document.title='ran'</script> \"q\"");
}

static void test_graphs_of_a_long_table(void) {
    g_autoptr(Run) run = sample_comparison(500);
    g_autofree char *html = report_render(run, &(ReportStyle){.format = FORMAT_HTML}, NULL);
    assert_contains(html, "alt=\"kernel22: time"); /* the one that changed */
    assert_lacks(html, "alt=\"kernel21: time");
    assert_contains(html, "draws 46 more graphs");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/html/desktop", test_desktop);
    g_test_add_func("/html/awkward-text-on-a-dark-phone", test_awkward_text_on_a_dark_phone);
    g_test_add_func("/html/graphs-of-a-long-table", test_graphs_of_a_long_table);
    return g_test_run();
}
