/* The examples are right, and their suites would notice if they were not. */
#include "support/sandbox.h"

enum { CASES = 23, SMALL_CASES = 11 };

static Sandbox *copy_examples(void) {
    Sandbox *box = sandbox_new();
    sandbox_expect(box, 0, "cp -r \"$SOURCE_DIR/examples\" bench");
    return box;
}

static void assert_checks(const Sandbox *box, size_t count, const char *status) {
    const json_t *checks = json_object_get(box->json, "checks");
    g_assert_cmpuint(json_array_size(checks), ==, count);
    for (size_t i = 0; i < count; i++)
        g_assert_cmpstr(json_get_text(json_array_get(checks, i), "status"), ==, status);
}

static void test_run(void) {
    g_autoptr(Sandbox) box = copy_examples();
    sandbox_expect(box, 0, "clgauge run --filter / --budget 2 --format json");
    assert_checks(box, CASES, "passed");
    const json_t *rows = json_object_get(box->json, "rows");
    g_assert_cmpuint(json_array_size(rows), ==, CASES);
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "sort/65536"), "median_ns"), >, 0);
}

#define SMALL "--filter /1000 --filter /30 --filter /small --filter /256 --format json"

static void test_deep(void) {
    g_autofree char *oclgrind = g_find_program_in_path("oclgrind");
    if (!oclgrind) {
        g_test_skip("Oclgrind is not installed");
        return;
    }
    g_autoptr(Sandbox) box = copy_examples();
    sandbox_expect(box, 0, "clgauge check --deep " SMALL);
    assert_checks(box, SMALL_CASES, "passed");
    assert_lacks(box->out, "Oclgrind");
}

static void test_wrong_kernels_fail(void) {
    g_autoptr(Sandbox) box = copy_examples();
    sandbox_expect(box, 1,
                   "sed -i 's/ += \\([a-z_]*\\[\\)/ -= \\1/; s/0.25f/0.26f/; s/high = max/high = min/; "
                   "s/sum += /sum -= /; s/own = 0/own = 9/' bench/*.cl && clgauge check " SMALL);
    assert_checks(box, SMALL_CASES, "failed");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/examples/run", test_run);
    g_test_add_func("/examples/deep", test_deep);
    g_test_add_func("/examples/wrong-kernels-fail", test_wrong_kernels_fail);
    return g_test_run();
}
