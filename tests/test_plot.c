/* Graphs, drawn by the real gnuplot. */
#include <math.h>
#include <string.h>

#include "report/escape.h"
#include "report/plot.h"
#include "store/store.h"
#include "support/child.h"
#include "support/random.h"
#include "support/sample_run.h"
#include "support/sandbox.h"

static void draw(Sandbox *box, const Run *run) {
    g_autoptr(Table) table = table_new(run, METRIC_DEVICE);
    g_autoptr(GPtrArray) graphs = plot_table(table);
    g_autofree char *folder = sandbox_path(box, "my plöts");
    g_autoptr(GError) error = NULL;
    graphs_draw(graphs, folder, &error);
    g_assert_no_error(error);
    sandbox_expect(box, 0, "cd my*; LC_ALL=C; echo *.gp");
}

/* The text of an SVG file, which must be well-formed. */
static void collect_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                         gpointer texts, G_GNUC_UNUSED GError **error) {
    g_string_append_len(texts, text, (gssize)length);
}

static char *text_of_svg(const Sandbox *box, const char *name) {
    g_autofree char *path = g_strdup_printf("my plöts/%s.svg", name);
    g_autofree char *svg = sandbox_read(box, path);
    GString *texts = g_string_new(NULL);
    static const GMarkupParser PARSER = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&PARSER, 0, texts, NULL);
    g_autoptr(GError) error = NULL;
    g_markup_parse_context_parse(context, svg, -1, &error);
    g_assert_no_error(error);
    g_assert_true(g_markup_parse_context_end_parse(context, NULL));
    return g_string_free(texts, FALSE);
}

static void test_comparison(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Run) run = sample_comparison(22);
    sample_row(run, "time_to_load", 1e8, 1e8, VERDICT_SAME);
    draw(box, run);
    g_assert_cmpstr(box->out, ==, "kernel0-bandwidth.gp kernel0-time.gp ratio.gp\n");
    g_autofree char *ratio = text_of_svg(box, "ratio");
    assert_contains(ratio, "time_to_load");
    assert_contains(ratio, "50% slower");
    g_autofree char *time = text_of_svg(box, "kernel0-time");
    assert_contains(time, "Float64");
    assert_contains(time, "20 µs");
    g_autofree char *script = sandbox_read(box, "my plöts/kernel0-bandwidth.gp");
    assert_contains(script, "\n64 0.380386 0.38001 0.380764\n"); /* 768 bytes in 2019 ± 2 ns */
    sandbox_expect(box, 0, "head -c 4 my*/ratio.png; cat my*/.gitignore");
    g_assert_cmpstr(box->out, ==, "\x89PNG*\n");
}

static void test_scripts_redraw(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Run) run = sample_comparison(3);
    draw(box, run);
    /* In the C locale gnuplot warns that it has no degree sign. */
    sandbox_setenv(box, "LC_ALL", "C.UTF-8");
    sandbox_expect(box, 0,
                   "cp -r my* moved && rm moved/*.svg moved/*.png && gnuplot moved/ratio.gp && "
                   "(cd moved && gnuplot kernel0-time.gp) && "
                   "(cd / && gnuplot \"$OLDPWD/moved/kernel0-bandwidth.gp\") && diff -r -I '^<g ' my* moved");
    g_assert_cmpstr(box->err, ==, "");
}

static void test_pages(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Run) run = sample_run(RUN_PLAIN);
    for (guint i = 0; i < 56; i++) {
        g_autofree char *name = g_strdup_printf("k/%u/v%u", 1U << (i % 8), i / 8);
        sample_row(run, name, NAN, 1000 + i, VERDICT_NONE);
    }
    draw(box, run);
    g_assert_cmpstr(box->out, ==, "k-time-1.gp k-time-2.gp times-1.gp times-2.gp\n");
    g_autofree char *last = text_of_svg(box, "times-2");
    assert_contains(last, "k/128/v6");
    assert_lacks(last, "k/1/v0");
}

static void test_odd_rows(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Run) run = sample_run(RUN_COMPARE);
    sample_row(run, "gone/64", 100, NAN, VERDICT_REMOVED);
    sample_row(run, "never/64", NAN, NAN, VERDICT_SKIPPED);
    sample_row(run, "../offset/0", NAN, 100, VERDICT_ADDED);
    sample_row(run, "../offset/-4", NAN, 100, VERDICT_ADDED);
    sample_row(run, "zero/1", 0, 0, VERDICT_UNSURE);
    sample_row(run, "__/1", NAN, 1e12, VERDICT_ADDED);
    draw(box, run);
    g_assert_cmpstr(box->out, ==, "__-time-3.gp __-time.gp gone-time.gp ratio.gp\n");
    g_autofree char *ratio = text_of_svg(box, "ratio");
    assert_contains(ratio, "skipped");
}

static void test_text_stays_text(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(Run) run = sample_awkward();
    sample_row(run, "%s%n &#x0; a_b^c `touch ran`", 1, 1, VERDICT_SAME);
    draw(box, run);
    g_autofree char *ratio = text_of_svg(box, "ratio");
    assert_contains(ratio, "%s%n &\u200b#x0; a_b^c `touch ran`");
    sandbox_expect(box, 0, "find . -name ran");
    g_assert_cmpstr(box->out, ==, "");
}

static void test_quoting_round_trips(void) {
    static const char ALPHABET[] = "\"'`\\@#$;{}01n ";
    g_autoptr(GString) script = g_string_new("set print '-'\nn = 'macro'\n");
    g_autoptr(GString) expected = g_string_new(NULL);
    for (guint64 trial = 0; trial < 3000; trial++) {
        char text[8] = {0};
        for (guint64 i = 0; i + 1 < sizeof text; i++)
            text[i] = ALPHABET[random_at(trial, i) % sizeof ALPHABET];
        g_string_append(script, "print ");
        escape_gnuplot(script, text);
        g_string_append(script, ".'.'\n");
        g_string_append_printf(expected, "%s.\n", text);
    }
    g_autofree char *output =
        child_run((const char *[]){"gnuplot", "/dev/stdin", NULL}, NULL, NULL, script->str, NULL);
    g_assert_cmpstr(output, ==, expected->str);
}

static void test_command(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 2, "clgauge plot");
    g_autoptr(Run) run = sample_comparison(2);
    g_autofree char *path = sandbox_path(box, "results/clgauge.db");
    g_autoptr(Store) store = store_open(path, STORE_WRITE, NULL);
    g_assert_true(store_save(store, run, NULL));
    sandbox_expect(box, 0, "clgauge plot --metric wall 1 | xargs ls && grep -q 'wall time' plots/ratio.svg");
    assert_contains(box->out, "plots/kernel0-time.png\n");
    sandbox_expect(box, 2, "PATH=" BINARY_DIR " clgauge plot --output other");
    assert_contains(box->err, "apt-get install gnuplot-nox");
    sandbox_expect(box, 0, "PATH=" BINARY_DIR " clgauge report --format html");
    assert_contains(box->out, "apt-get install gnuplot-nox");
    assert_contains(box->out, "<path class=\"head\"");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plot/comparison", test_comparison);
    g_test_add_func("/plot/scripts-redraw", test_scripts_redraw);
    g_test_add_func("/plot/pages", test_pages);
    g_test_add_func("/plot/odd-rows", test_odd_rows);
    g_test_add_func("/plot/text-stays-text", test_text_stays_text);
    g_test_add_func("/plot/quoting-round-trips", test_quoting_round_trips);
    g_test_add_func("/plot/command", test_command);
    return g_test_run();
}
