/* The text, Markdown, JSON and CSV reports of runs with known figures. */
#include <math.h>
#include <string.h>

#include "report/cell.h"
#include "report/format.h"
#include "report/json_read.h"
#include "report/order.h"
#include "support/random.h"
#include "support/sample_run.h"
#include "support/sandbox.h"

static char *render(const Run *run, Format format) {
    g_autoptr(GError) error = NULL;
    char *report = report_render(run, &(ReportStyle){.format = format}, &error);
    g_assert_no_error(error);
    return report;
}

static void assert_cell(char *cell, const char *expected) {
    g_assert_cmpstr(cell, ==, expected);
    g_free(cell);
}

static void test_cells(void) {
    assert_cell(cell_spread((Spread){94300, 13200}), "94.3 ± 13 µs");
    assert_cell(cell_spread((Spread){121e6, 4.1e6}), "121 ± 4.1 ms");
    assert_cell(cell_spread((Spread){999.7, 80}), "1.00 ± 0.080 µs");
    assert_cell(cell_spread((Spread){99960, 0}), "100 ± 0 µs");
    assert_cell(cell_spread((Spread){2e12, 1e9}), "2000 ± 1.0 s");
    assert_cell(cell_spread((Spread){NAN, NAN}), "");
    assert_cell(cell_ratio(0.89, 0.886, 0.894), "0.890 ± 0.004");
    assert_cell(cell_ratio(0.9997, 0.99, 1.01), "1.000 ± 0.010");
    assert_cell(cell_ratio(1, 0.9997, 1.0003), "1.0000 ± 0.0003");
    assert_cell(cell_ratio(1, 0.999999, 1.000001), "1.0000 ± 0.0001");
    assert_cell(cell_ratio(1, 1, 1), "1.000");
    assert_cell(cell_ratio(12.5, NAN, NAN), "12.50");
    assert_cell(cell_change(VERDICT_SLOWER, 0.89), "12% slower");
    assert_cell(cell_change(VERDICT_SLOWER, 0.97), "3.1% slower");
    assert_cell(cell_change(VERDICT_SLOWER, 1 / 3.2), "3.2× slower");
    assert_cell(cell_change(VERDICT_FASTER, 1.25), "20% faster");
    assert_cell(cell_change(VERDICT_FASTER, 40), "40× faster");
    assert_cell(cell_change(VERDICT_UNSURE, 0.9), "unsure");
    assert_cell(cell_rate(12e6, 96e3), "125");
    assert_cell(cell_rate(0, 96e3), "");
}

static void test_natural_order(void) {
    const char *const names[] = {"a",
                                 "a/-2",
                                 "a/0.25",
                                 "a/0.5",
                                 "a/64",
                                 "a/64/x",
                                 "a/1024",
                                 "a/Int8",
                                 "a/Int16",
                                 "a2",
                                 "a10",
                                 "B",
                                 "s/default/9",
                                 "s/static w/1",
                                 "time_to_loading",
                                 "z/time_to_load",
                                 "time_to_load",
                                 "time_to_load/cold"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++) {
            int order = order_names(names[i], names[j]);
            g_assert_cmpint((order > 0) - (order < 0), ==, (i > j) - (i < j));
        }
    }
}

static void test_order_is_transitive(void) {
    static const char ALPHABET[] = "0019./-aAe";
    for (guint64 trial = 0; trial < 20000; trial++) {
        char names[3][5] = {0};
        for (guint64 i = 0; i < 12; i++)
            names[i / 4][i % 4] = ALPHABET[random_at(trial, i) % sizeof ALPHABET];
        g_assert_cmpint(order_names(names[0], names[1]) < 0, ==, order_names(names[1], names[0]) > 0);
        if (order_names(names[0], names[1]) < 0 && order_names(names[1], names[2]) < 0)
            g_assert_cmpint(order_names(names[0], names[2]), <, 0);
    }
}

static Run *small_comparison(void) {
    Run *run = sample_run(RUN_COMPARE);
    sample_row(run, "time_to_load", 121e6, 121e6, VERDICT_SAME);
    sample_row(run, "k/1024", 89000, 100000, VERDICT_SLOWER)->dropped = 2;
    sample_row(run, "k/64", NAN, 500, VERDICT_ADDED);
    sample_row(run, "k/128", 700, NAN, VERDICT_FAILED);
    sample_check(run, "k/128", SIDE_BASE, STATUS_PASSED);
    sample_check(run, "k/128", SIDE_HEAD, STATUS_FAILED);
    return run;
}

static void test_text(void) {
    g_autoptr(Run) run = small_comparison();
    g_autofree char *text = render(run, FORMAT_TEXT);
    g_assert_cmpstr(
        text, ==,
        "Fail. 4 rows: 1 slower, 1 same, 1 added, 1 failed; 1 case newly failing; geometric mean 0.943; "
        "on Test CPU\n\n"
        "                       main      c54509b  main / c54509b  change\n"
        "k/64                         500 ± 50 ns                  added\n"
        "k/128           700 ± 70 ns                               failed (c54509b: out-of-bounds in y)\n"
        "k/1024        89.0 ± 8.9 µs  100 ± 10 µs   0.890 ± 0.004  12% slower (2 samples dropped)\n"
        "time_to_load    121 ± 12 ms  121 ± 12 ms   1.000 ± 0.004  same\n\n"
        "New faults:\n"
        "  k/128\n"
        "    out-of-bounds in y: y[1000] was written\n"
        "    repeat: clgauge check --filter k/128\n\n"
        "Base (main): commit 111111111111\n"
        "Head (c54509b): commit c54509b22222\n"
        "Runtime: OpenCL 3.0 PoCL, driver 3.1\n"
        "Times are the median ± the interquartile range, by the device's clock (whole processes: the wall "
        "clock).\n"
        "The ratio is main / c54509b ± half its 95% confidence interval: below 1, c54509b takes longer.\n");
    g_autofree char *coloured =
        report_render(run, &(ReportStyle){.metric = METRIC_WALL, .colour = TRUE}, NULL);
    assert_contains(coloured, "0.900 ± 0.004  \033[1;31m11% slower\033[0m");
}

static void test_markdown(void) {
    g_autoptr(Run) run = small_comparison();
    g_autofree char *markdown = render(run, FORMAT_MARKDOWN);
    assert_contains(markdown, "on Test CPU\n\n| | main | c54509b | main / c54509b | change |\n"
                              "| :-- | --: | --: | --: | :-- |\n| k/64 | | 500 ± 50 ns | | added |\n");
    assert_contains(markdown, "| k/1024 | 89.0 ± 8.9 µs | 100 ± 10 µs | 0.890 ± 0.004 | **12% slower** (2");
    assert_contains(markdown, "| time_to_load | 121 ± 12 ms | 121 ± 12 ms | 1.000 ± 0.004 | same |\n");
    assert_contains(markdown, "```\nclgauge check --filter k/128\n```\n");
}

static void test_json(void) {
    g_autoptr(Run) run = small_comparison();
    g_autofree char *text = render(run, FORMAT_JSON);
    g_autoptr(json_t) report = json_loads(text, 0, NULL);
    g_assert_cmpint(json_get_integer(report, "schema"), ==, 1);
    g_assert_cmpstr(json_get_text(json_object_get(report, "head"), "commit"), ==, SAMPLE_HEAD_COMMIT);
    const json_t *rows = json_object_get(report, "rows");
    g_assert_true(json_is_null(json_object_get(json_array_get(rows, 0), "base")));
    const json_t *row = json_array_get(rows, 2);
    g_assert_cmpstr(json_get_text(row, "verdict"), ==, "slower");
    g_assert_cmpstr(json_get_text(row, "metric"), ==, "device");
    g_assert_cmpfloat(json_get_number(json_object_get(row, "base"), "iqr_ns"), ==, 8900);
    g_assert_cmpfloat(json_get_number(row, "ratio"), ==, 0.89);
    g_assert_cmpfloat(json_get_number(row, "high"), ==, 0.894);
    g_assert_cmpint(json_get_integer(row, "pairs"), ==, 60);
    g_assert_cmpuint(json_array_size(json_object_get(report, "checks")), ==, 2);
}

static void test_csv(void) {
    g_autoptr(Run) run = small_comparison();
    g_autofree char *csv = render(run, FORMAT_CSV);
    assert_contains(csv, "name,metric,base_median_ns,base_iqr_ns,head_median_ns,head_iqr_ns,ratio,low,high,"
                         "verdict,note\nk/64,device,,,500,50,,,,added,\n");
    assert_contains(csv,
                    "\nk/1024,device,89000,8900,100000,10000,0.89,0.886,0.894,slower,2 samples dropped\n");
}

static void test_plain_run(void) {
    g_autoptr(Run) run = sample_run(RUN_PLAIN);
    Row *row = sample_row(run, "k", NAN, 2000, VERDICT_NONE);
    row->bytes[SIDE_HEAD] = 50000;
    g_autofree char *bytes_only = render(run, FORMAT_MARKDOWN);
    assert_contains(bytes_only, "| | c54509b | GB/s |\n| :-- | --: | --: |\n| k | 2.00 ± 0.20 µs | 25.0 |\n");
    row->flops[SIDE_HEAD] = 3000;
    sample_row(run, "s", NAN, NAN, VERDICT_SKIPPED);
    sample_check(run, "s", SIDE_HEAD, STATUS_SKIPPED);
    g_autofree char *markdown = render(run, FORMAT_MARKDOWN);
    assert_contains(markdown, "| k | 2.00 ± 0.20 µs | 25.0 | 1.50 | |\n| s | | | | skipped (no double) |\n");
    g_autofree char *text = render(run, FORMAT_JSON);
    g_autoptr(json_t) report = json_loads(text, 0, NULL);
    g_assert_cmpfloat(json_get_number(json_array_get(json_object_get(report, "rows"), 0), "median_ns"), ==,
                      2000);
}

static void test_checks(void) {
    g_autoptr(Run) run = sample_run(RUN_CHECK);
    const char *const skipped[] = {"s1", "s2", "s3", "s4", "s5"};
    for (size_t i = 0; i < G_N_ELEMENTS(skipped); i++)
        sample_check(run, skipped[i], SIDE_HEAD, STATUS_SKIPPED);
    Check *control = sample_check(run, "control", SIDE_HEAD, STATUS_PASSED);
    check_add_fault(control, FAULT_RACE, NULL, reason_quoting(REASON_TEXT, "on purpose"))->standing =
        STANDING_EXPECTED;
    control->status = STATUS_PASSED;
    g_ptr_array_add(control->not_run, reason_quoting(REASON_TEXT, "guard pages: not a CPU"));
    check_add_fault(sample_check(run, "b1", SIDE_HEAD, STATUS_PASSED), FAULT_BUILD, NULL,
                    reason_quoting(REASON_TEXT, "log\nline 2\n"));
    check_add_fault(sample_check(run, "b2", SIDE_HEAD, STATUS_PASSED), FAULT_BUILD, NULL,
                    reason_quoting(REASON_TEXT, "log\nline 2\n"));
    g_autofree char *text = render(run, FORMAT_TEXT);
    g_assert_cmpstr(text, ==,
                    "8 cases: 1 passed, 2 failed, 5 skipped; on Test CPU\n\n"
                    "Faults:\n  b1\n    build: log\n    line 2\n  b2\n    build: as for b1\n\n"
                    "Skipped:\n  s1, s2, s3 and 2 more\n    no double\n\n"
                    "Detectors that did not run:\n  control\n    guard pages: not a CPU\n");
}

static void test_changes_of_cases(void) {
    g_autoptr(Run) run = sample_run(RUN_COMPARE);
    sample_check(run, "mended", SIDE_BASE, STATUS_FAILED);
    sample_check(run, "mended", SIDE_HEAD, STATUS_PASSED);
    sample_check(run, "old", SIDE_BASE, STATUS_FAILED);
    sample_check(run, "old", SIDE_HEAD, STATUS_FAILED);
    sample_check(run, "dodged", SIDE_BASE, STATUS_PASSED);
    sample_check(run, "dodged", SIDE_HEAD, STATUS_SKIPPED);
    g_autofree char *text = render(run, FORMAT_TEXT);
    assert_contains(text, "1 case newly skipped; 1 case failing on both sides; 1 case fixed");
    assert_contains(text, "Newly skipped:\n  dodged\n    no double\n");
    assert_contains(text, "Faults on both sides:\n  old\n");
    assert_contains(text, "Fixed:\n  mended\n    was: out-of-bounds in y\n");
    assert_lacks(text, "New faults");
}

static Run *comparison_with_phases(void) {
    Run *run = small_comparison();
    Row *row = sample_row(run, "time_to_load/cold", 1e8, 2e8, VERDICT_SLOWER);
    row_add_phase(row, "platform")->result.verdict = VERDICT_SAME;
    Result *build = &row_add_phase(row, "build big.cl")->result;
    build->verdict = VERDICT_SLOWER;
    build->ratio = 0.25;
    return run;
}

static void test_phases(void) {
    g_autoptr(Run) run = comparison_with_phases();
    g_autofree char *text = render(run, FORMAT_TEXT);
    assert_contains(text, "2.0× slower (build big.cl: 4.0× slower)\n");
}

static void test_unpaired(void) {
    g_autoptr(Run) base = sample_run(RUN_PLAIN);
    g_autoptr(Run) head = sample_run(RUN_PLAIN);
    base->id = 3;
    head->id = 4;
    memcpy(base->sides[SIDE_HEAD].commit, SAMPLE_BASE_COMMIT, sizeof SAMPLE_BASE_COMMIT);
    base->sides[SIDE_HEAD].device[5] = 'G';
    sample_row(base, "both", NAN, 1000, VERDICT_NONE);
    sample_row(base, "gone", NAN, 1000, VERDICT_NONE);
    sample_row(base, "broken", NAN, 1000, VERDICT_NONE);
    sample_row(head, "both", NAN, 2000, VERDICT_NONE);
    sample_row(head, "new", NAN, 2000, VERDICT_NONE);
    sample_row(head, "broken", NAN, NAN, VERDICT_FAILED);
    sample_check(head, "broken", SIDE_HEAD, STATUS_FAILED);
    g_autoptr(Run) run = report_unpaired(base, head);
    g_autofree char *markdown = render(run, FORMAT_MARKDOWN);
    assert_contains(markdown, "4 rows: 1 unpaired, 1 added, 1 removed, 1 failed;");
    assert_contains(markdown, "on Test GPU (run 3) and Test CPU (run 4)");
    /* 0.5 × √(0.1² + 0.1²) */
    assert_contains(markdown, "| both | 1.00 ± 0.10 µs | 2.00 ± 0.20 µs | 0.500 ± 0.071 | unpaired |");
    assert_contains(markdown, "**failed** (run 4: out-of-bounds in y)");
    assert_contains(markdown, "clgauge compare 111111111111 c54509b22222\n");
}

static void test_text_stays_text(void) {
    g_autoptr(Run) run = sample_awkward();
    sample_row(run, " ::error::ns::kernel ##[error]", 1, 1, VERDICT_SAME);
    g_autofree char *text = render(run, FORMAT_TEXT);
    assert_lacks(text, "\033");
    assert_lacks(text, " ::");
    assert_contains(text, "\n \\x3a:error::ns::kernel \\x23#[error] ");
    assert_contains(text, "#1\\n::error::x\\x1b[31m\uFFFD");
    g_autofree char *csv = render(run, FORMAT_CSV);
    assert_contains(csv,
                    "\n\"'=a|b `touch ran` @name </details><script>document.title='ran'</script> \"\"q\"\"");
    assert_lacks(csv, "\"=");
    g_autofree char *json = render(run, FORMAT_JSON);
    g_autoptr(json_t) report = json_loads(json, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(AWKWARD_TEXT, -1);
    g_assert_cmpstr(json_get_text(report, "host"), ==, valid);
}

static Run *read_back(const char *json, GError **error) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "report.json", json);
    g_autofree char *path = sandbox_path(box, "report.json");
    return report_read_json(path, error);
}

static void test_json_reads_back(void) {
    Run *runs[] = {comparison_with_phases(), sample_awkward(), sample_run(RUN_PLAIN)};
    sample_row(runs[2], "k", NAN, 2000, VERDICT_NONE)->bytes[SIDE_HEAD] = 50000;
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Run) run = runs[i];
        g_autofree char *json = render(run, FORMAT_JSON);
        g_autofree char *saved = g_strconcat("\xef\xbb\xbf", json, "\r\n", NULL);
        g_autoptr(Run) copy = read_back(saved, NULL);
        g_autofree char *expected = render(run, FORMAT_MARKDOWN);
        g_autofree char *markdown = render(copy, FORMAT_MARKDOWN);
        g_assert_cmpstr(markdown, ==, expected);
    }
}

static void test_bare_json_gets_a_command(void) {
    g_autoptr(Run) run = read_back("{\"schema\": 1, \"rows\": [], \"checks\": [{\"name\": \"a b\", "
                                   "\"side\": \"head\", \"status\": \"failed\", \"faults\": []}]}",
                                   NULL);
    g_autofree char *markdown = render(run, FORMAT_MARKDOWN);
    assert_contains(markdown, "clgauge check --filter 'a b'\n");
}

static void test_bad_json_is_refused(void) {
    const char *const cases[][2] = {
        {"", "not valid JSON"},
        {"[1]", "schema"},
        {"{\"schema\": 2, \"rows\": []}", "schema"},
        {"{\"schema\": 1, \"rows\": 3}", "lists"},
        {"{\"schema\": 1, \"rows\": [7]}", "name"},
        {"{\"schema\": 1, \"rows\": [{\"name\": \"a\", \"verdict\": \"<b>\"}]}", "verdict"},
        {"{\"schema\": 1, \"rows\": [], \"checks\": [{}]}", "status"},
        {"{\"schema\": 1, \"rows\": [], \"head\": {\"commit\": \"../../user\"}}", "not a hash"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(read_back(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(report_read_json("/dev/zero", &error));
    assert_contains(error->message, "larger than 32 MiB");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/report/cells", test_cells);
    g_test_add_func("/report/natural-order", test_natural_order);
    g_test_add_func("/report/order-is-transitive", test_order_is_transitive);
    g_test_add_func("/report/text", test_text);
    g_test_add_func("/report/markdown", test_markdown);
    g_test_add_func("/report/json", test_json);
    g_test_add_func("/report/csv", test_csv);
    g_test_add_func("/report/plain-run", test_plain_run);
    g_test_add_func("/report/checks", test_checks);
    g_test_add_func("/report/changes-of-cases", test_changes_of_cases);
    g_test_add_func("/report/phases", test_phases);
    g_test_add_func("/report/unpaired", test_unpaired);
    g_test_add_func("/report/text-stays-text", test_text_stays_text);
    g_test_add_func("/report/json-reads-back", test_json_reads_back);
    g_test_add_func("/report/bad-json-is-refused", test_bad_json_is_refused);
    g_test_add_func("/report/bare-json-gets-a-command", test_bare_json_gets_a_command);
    return g_test_run();
}
