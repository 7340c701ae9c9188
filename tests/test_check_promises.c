/* Tolerances, controls, mistakes in launches, hangs, and what a fault's message says. */
#include <string.h>

#include "model/check.h"
#include "report/wording.h"
#include "support/outcomes.h"

static void assert_tolerances(const Sandbox *box) {
    const json_t *checks = json_object_get(box->json, "checks");
    guint seen = 0;
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const char *name = json_get_text(json_array_get(checks, i), "name");
        if (g_str_has_suffix(name, "_beyond")) {
            assert_outcome(box, &(Outcome){name, "failed", "wrong-value y 0 1", " would pass"});
            seen++;
        }
    }
    g_assert_cmpuint(seen, ==, 7);
    assert_all_clean(box, "_within", 7);
}

static void test_promises(void) {
    static const Outcome OUTCOMES[] = {
        {"tolerance/ulp_beyond", "failed", "wrong-value", "{ ulp = 3 }"},
        {"tolerance/nan_beyond", "failed", "wrong-value", "No tolerance would pass"},
        {"control/found", "passed", "out-of-bounds y 10 6", NULL},
        {"control/other_index", "failed", "out-of-bounds", "not found: out-of-bounds, index 11"},
        {"control/other_count", "failed", "out-of-bounds", "not found: out-of-bounds, count 5"},
        {"control/absent", "failed", NULL, "the expected fault was not found"},
        {"control/takes_deep", "skipped", NULL, "takes --deep"},
        {"known/anywhere", "known", "out-of-bounds", "not yet mended"},
        {"known/here", "known", "out-of-bounds", NULL},
        {"known/elsewhere", "failed", "out-of-bounds", NULL},
        {"known/other_kind", "failed", "out-of-bounds", NULL},
        {"known/gone", "passed", NULL, NULL},
        {"requires/met", "passed", NULL, NULL},
        {"requires/unmet", "skipped", NULL, "the device lacks cl_khr_byte"},
        {"verify/error", "failed", "wrong-value y", "not sorted"},
        {"verify/silent", "passed", NULL, NULL},
        {"input/expected_otherwise", "failed", "wrong-value x 2 1", "found 1, expected 2"},
        {"local_memory/too_little", "failed", "local-memory-size", "expected at least 4000"},
        {"unfit/local_memory", "skipped", NULL, "bytes of local memory"},
        {"unfit/workgroup", "skipped", NULL, "work-groups of 65536"},
        {"arguments/too_few", "failed", "launch", "takes 2 arguments (int* y, uint value)"},
        {"arguments/number_for_buffer", "failed", "launch", "argument 1 (int* y) takes a buffer"},
        {"arguments/buffer_for_number", "failed", "launch", "takes a number"},
        {"arguments/buffer_for_local", "failed", "launch", "takes local_memory(bytes)"},
        {"arguments/negative", "failed", "launch", "cannot hold -1"},
        {"arguments/fraction", "failed", "launch", "cannot hold 0.5"},
        {"arguments/other_type", "failed", "launch", "another type"},
        {"arguments/short_struct", "failed", "launch", "has 12 bytes"},
        {"arguments/short_vector", "failed", "launch", "4 bytes"},
        {"arguments/other_group", "failed", "launch", "requires workgroup = { 8, 1, 1 }"},
        {"arguments/image", "failed", "launch", "(image2d_t image) takes an image"},
        {"arguments/sampler", "failed", "launch", "(sampler_t sampler) takes sampler {"},
        {"build/no_kernel", "failed", "build", "has no kernel \"absent\""},
        {"build/undeclared", "failed", "build", ":2:10: "},
        {"build/undeclared", "failed", "build", "undeclared identifier 'nowhere'"},
        {"build/variable_called_half", "failed", "build", NULL},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 1, "promises", "");
    assert_outcomes(box, OUTCOMES);
    assert_tolerances(box);
    check_suite(box, 1, "promises", "--filter control/takes_deep --deep");
    assert_outcome(box, &(Outcome){"control/takes_deep", "failed", NULL, "was not found: race"});
    check_suite(box, 0, "promises", "--filter known/anywhere --filter control/found");
    check_suite(box, 0, "promises", "--filter known/elsewhere --fail-on never");
    check_suite(box, 2, "promises", "--filter requires/unmet");
    check_suite(box, 1, "promises", "--filter control/absent --format text");
    assert_contains(box->out, "the expected fault was not found: out-of-bounds");
}

static void write_case(Sandbox *box, const char *source, const char *settings, const char *body) {
    g_autofree char *suite = g_strdup_printf("local k = kernel({ source = [[%s]] }, 'k')\n"
                                             "check { name = \"it's c\", %s case = function(p)\n%s\nend }\n",
                                             source, settings, body);
    sandbox_write(box, "bench/a.lua", suite);
}

/* The large element passes by default and the small one does not, so the tolerance must cover both. */
static void check_with_tolerance(Sandbox *box, const char *tolerance, int status) {
    g_autofree char *body = g_strdup_printf("local y = inout('y', Float32, 3, { 1.01, 1, 1e9 + 128 })\n"
                                            "launch(k, { range = 3 }, y) expect(y, { 1, 1, 1e9 }, %s)",
                                            tolerance);
    write_case(box, "kernel void k(global float *y) {}", "", body);
    sandbox_expect(box, status, "clgauge check --format json");
}

static void test_named_tolerances_pass(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    check_with_tolerance(box, "nil", 1);
    assert_outcome(box, &(Outcome){"it's c", "failed", "wrong-value y 0 1", NULL});
    g_auto(GStrv) parts = g_regex_split_simple("(\\{ \\w+ = \\S+ \\})", first_message(box, "it's c"), 0, 0);
    g_assert_cmpuint(g_strv_length(parts), ==, 7);
    for (guint i = 1; i < 7; i += 2)
        check_with_tolerance(box, parts[i], 0);
}

static void test_message_stands_alone(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_case(box, "kernel void k(global int *y) { y[get_global_id(0)] = 1; }", "",
               "launch(k, { range = 1000, workgroup = 256 }, output('y', Int32, 1000))");
    sandbox_expect(box, 1,
                   "mv bench 'my suites' && clgauge check --suite 'my suites' --timeout 90 --format json");
    g_autofree char *message = g_strdup(first_message(box, "it's c"));
    g_assert_true(
        g_str_has_prefix(message, "it's c: the launch of k (my suites/a.lua:3) writes 24 elements"));

    const json_t *written = sandbox_check(box, "it's c", NULL);
    g_autoptr(Check) check = check_from_json(written, NULL);
    const Reason *reason = ((const Fault *)check->faults->pdata[0])->reason;
    g_assert_cmpint(reason->kind, ==, REASON_STRAY_WRITE);
    g_assert_cmpint(reason->cause, ==, LIKELY_NO_MASK);
    g_autofree char *words = reasons_describe(reason);
    assert_contains(message, words);
    assert_lacks(words, "it's c");

    sandbox_expect(box, 1, "%s --format json", strstr(message, "clgauge check"));
    g_assert_cmpstr(first_message(box, "it's c"), ==, message);
    sandbox_expect(box, 0,
                   "for f in text markdown; do %s --format $f | grep -c 'clgauge check --suite'; done",
                   strstr(message, "clgauge check"));
    g_assert_cmpstr(box->out, ==, "1\n1\n");
}

/* The kernel is right, and verify() objects the fifth time that it is asked. */
static void test_repeats(void) {
    static const char SOURCE[] = "kernel void k(global int *y) { y[0] = 1; }";
    static const char BODY[] = "local y, calls = scratch('y', Int32, 1), 0 launch(k, { range = 1 }, y)\n"
                               "verify(y, function() calls = calls + 1 return calls ~= 5 end)";
    g_autoptr(Sandbox) box = sandbox_new();
    write_case(box, SOURCE, "", BODY);
    sandbox_expect(box, 0, "clgauge check");
    write_case(box, SOURCE, "repeats = 5,", BODY);
    sandbox_expect(box, 1, "clgauge check --format json");
    assert_outcome(box, &(Outcome){"it's c", "failed", "wrong-value y", NULL});
}

static void test_hang_stops_no_other(void) {
    static const Outcome OUTCOMES[] = {
        {"it's c/1", "failed", "timeout", "stopped after 4 s while running the launch of k"},
        {"it's c/0", "passed", NULL, NULL},
        {"it's c/2", "passed", NULL, NULL},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    write_case(box, "kernel void k(volatile global int *x) { while (*x == 1) {} }",
               "axes = { { x = { 1, 0, 2 } } },", "launch(k, { range = 1 }, input('x', Int32, 1, p.x))");
    /* This fills the compiler's cache, so that no build comes near the limit. */
    sandbox_expect(box, 0, "clgauge check --filter /0");
    sandbox_expect(box, 1, "clgauge check --timeout 4 --format json");
    assert_outcomes(box, OUTCOMES);
}

/* Each work-item waits for the one before it, which in reverse has not run yet. */
static void test_hang_in_reverse(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_case(box,
               "kernel void k(volatile global int *done) {\n"
               "  size_t i = get_global_id(0);\n"
               "  while (i && !done[i - 1]) {}\n"
               "  done[i] = 1;\n"
               "}",
               "axes = { { start = { 1, 0 } } },",
               "launch(k, { range = 2, workgroup = 2 }, inout('done', Int32, 2, p.start))");
    /* This fills the compiler's cache, so that no build comes near the limit. */
    sandbox_run(box, "clgauge check --filter /1");
    sandbox_expect(box, 1, "clgauge check --filter /0 --timeout 4 --format json");
    assert_outcome(box, &(Outcome){"it's c/0", "failed", "race -", "in reverse order it does not end"});
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/promises", test_promises);
    g_test_add_func("/check/named-tolerances-pass", test_named_tolerances_pass);
    g_test_add_func("/check/message-stands-alone", test_message_stands_alone);
    g_test_add_func("/check/repeats", test_repeats);
    g_test_add_func("/check/hang-stops-no-other", test_hang_stops_no_other);
    g_test_add_func("/check/hang-in-reverse", test_hang_in_reverse);
    return g_test_run();
}
