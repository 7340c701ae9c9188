/* What the simulator adds to the checks: at the edges by default, and on all of a case with --deep. */
#include <string.h>

#include "support/outcomes.h"

enum { SMALL_TWINS = 6, EDGE_TWINS = 20 };

static void test_small_cases(void) {
    static const Outcome FAULTS[] = {
        {"early_return/faulty", "passed", "barrier-divergence", "36 of 64 do"},
        {"loop_flag/faulty", "passed", "race", "CLK_LOCAL_MEM_FENCE"},
        {"private_sum/faulty", "passed", "uninitialized y 0", "faults.cl"},
        {"lost_update/faulty", "passed", "race total 0", "needs an atomic"},
        {"local_overrun/faulty", "passed", "out-of-bounds -", "its local array"},
        {"private_overrun/faulty", "passed", "out-of-bounds -", "its private array"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (const char *const *options = (const char *const[]){"", "--deep", NULL}; *options; options++) {
        check_suite(box, 0, "simulated", *options);
        assert_outcomes(box, FAULTS);
        assert_all_clean(box, "/repaired", SMALL_TWINS);
    }
}

/* The source marks the line that a case's fault must name with a comment. */
static void assert_names_marked_line(const Sandbox *box, const char *source, const char *name) {
    g_autofree char *mark = g_strdup_printf("// %.*s\n", (int)strcspn(name, "/"), name);
    const char *at = strstr(source, mark);
    guint line = 1;
    for (const char *c = source; at && c < at; c++)
        line += *c == '\n';
    g_autofree char *place = g_strdup_printf("edges.cl:%u", line);
    if (at)
        assert_contains(first_message(box, name), place);
}

static void test_edges(void) {
    static const Outcome FAULTS[] = {
        {"tail_overrun/faulty", "failed", "out-of-bounds -", "work-item 1048572 "},
        {"tail_clamp/faulty", "failed", "race y 1048572", NULL},
        {"halo_update/faulty", "failed", "race y 64", "elements overlap"},
        {"row_update/faulty", "failed", "race y", ", 16) of"},
        {"wrong_fence/faulty", "failed", "race -", "lacks CLK_LOCAL_MEM_FENCE"},
        {"plain_write/faulty", "failed", "race y 0", "others update with atomics"},
        {"unset_bins/faulty", "failed", "uninitialized y", NULL},
        {"unset_maximum/faulty", "failed", "uninitialized", NULL},
        {"unset_lane/faulty", "failed", "uninitialized y", NULL},
        {"misaligned/faulty", "failed", "undefined", "not aligned"},
        {"wide_index/faulty", "failed", "undefined", "does not fit in 24 bits"},
        {"unwaited/faulty", "failed", "undefined", "wait_group_events"},
        {"in_header/faulty", "failed", "out-of-bounds", "edges_header.cl:3"},
        {"huge_front/faulty", "failed", "race -", NULL},
        {"huge_back/faulty", "failed", "race y 8388604", NULL},
        {"through_scratch/faulty", "failed", "uninitialized y", "stored in scratch"},
        {"late_launch/faulty", "failed", "out-of-bounds", "launch 10 of 14"},
        {"one_buffer/faulty", "failed", "race y", "one buffer"},
        {"beside_images/faulty", "failed", "uninitialized", "private variables"},
        {"points/faulty", "failed", "out-of-bounds y 192 64", "(16 bytes)"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(SOURCE_DIR "/tests/suites/edges.cl", &source, NULL, NULL));
    check_suite(box, 1, "edges", "");
    assert_outcomes(box, FAULTS);
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++)
        assert_names_marked_line(box, source, FAULTS[i].name);
    assert_all_clean(box, "/repaired", EDGE_TWINS);
    check_suite(box, 0, "edges", "--filter /right/");
    assert_lacks(box->out, "Oclgrind");
}

/* Each case launches `k` of bench/k.cl on a buffer of n zeros, in groups of up to 64. */
static void write_sizes(Sandbox *box, const char *source, const char *sizes) {
    sandbox_write(box, "bench/k.cl", source);
    g_autofree char *suite = g_strdup_printf(
        "benchmark { name = 'k', axes = { { n = { %s } } }, case = function(p)\n"
        "  launch(kernel('k.cl', 'k'), { range = p.n, workgroup = 64 }, inout('y', Int32, p.n, 0), p.n)\n"
        "end }",
        sizes);
    sandbox_write(box, "bench/k.lua", suite);
}

#define KERNEL(body) "kernel void k(global int *y, int n) { int i = get_global_id(0); " body " }"
#define OVERRUN_IF(condition)                                                                                \
    KERNEL("int t[2] = {0}; t[" condition " ? 2 : 1] = 1; if (i < n) y[i] = t[0] & 0;")

static void test_chosen_sizes(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    static const char SIZES[] = "64, 128, 192, 256, 300, 320, 384, 448, 512, 576, 640";
    write_sizes(box, OVERRUN_IF("i >= n"), SIZES);
    sandbox_expect(box, 1, "clgauge check");
    assert_contains(box->out, "10 passed, 1 failed");
    /* A fault in the largest has the others simulated too. */
    write_sizes(box, OVERRUN_IF("i >= 448"), SIZES);
    sandbox_expect(box, 1, "clgauge check");
    assert_contains(box->out, "8 passed, 3 failed");
    write_sizes(box, OVERRUN_IF("i == 30000"), "65536");
    sandbox_expect(box, 0, "clgauge check");
    sandbox_expect(box, 1, "clgauge check --deep");
}

/* The clean result for the first header and data must not serve for the second. */
static void test_cache_follows_changes(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/k.cl",
                  "#include \"k.h\"\n"
                  "kernel void k(global int *y) { int t[SIZE] = {0}; t[*y] = 1; *y = t[0] & 0; }");
    static const struct { int size, index, status; } STEPS[] = {{4, 3, 0}, {3, 3, 1}, {4, 4, 1}, {4, 3, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
        sandbox_expect(
            box, STEPS[i].status,
            "echo '#define SIZE %d' >bench/k.h && echo \"check { name = 'k', case = function() "
            "launch(kernel('k.cl', 'k'), { range = 1 }, inout('y', Int32, 1, function() return %d end)) "
            "end }\" >bench/k.lua && clgauge check",
            STEPS[i].size, STEPS[i].index);
}

static void test_fault_after_many_reports(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box,
                KERNEL("int old; do old = *y; while (atomic_cmpxchg(y, old, old + 1) != old);"
                       "int t[2] = {0}; t[i == n - 1 ? 2 : 1] = 1;"),
                "4096");
    sandbox_expect(box, 1, "clgauge check --deep --format json");
    assert_outcome(box, &(Outcome){"k/4096", "failed", "out-of-bounds", NULL});
    assert_lacks(box->out, "\"race\"");
}

static void test_open_group_size(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/k.cl",
                  "kernel void k(global int *y) { local int t[16]; t[get_local_id(0)] = 1; }");
    sandbox_write(box, "bench/k.lua",
                  "check { name = 'k', axes = { { n = { 16, 4096 } } }, case = function(p)\n"
                  "  launch(kernel('k.cl', 'k'), { range = p.n }, inout('y', Int32, 1, 0))\nend }");
    sandbox_expect(box, 1, "clgauge check --format json");
    assert_outcome(box, &(Outcome){"k/16", "passed", NULL, NULL});
    assert_outcome(box, &(Outcome){"k/4096", "failed", "out-of-bounds", "its local array"});
}

static void test_wrong_value_beside_unset_one(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/k.cl", KERNEL("int v; if (i < n) v = 1; v = abs(v); if (i < n) y[i] = v;"));
    sandbox_write(
        box, "bench/k.lua",
        "check { name = 'k', case = function()\n"
        "  local y = output('y', Int32, 100)\n"
        "  launch(kernel('k.cl', 'k'), { range = 100, workgroup = 64 }, y, 100)\n  expect(y, 2)\nend }");
    sandbox_expect(box, 1, "clgauge check");
    assert_contains(box->out, "wrong-value in y");
    assert_lacks(box->out, "uninitialized");
}

static void test_lock(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(
        box,
        KERNEL("for (bool done = false; !done;) if (!atomic_xchg(y, 1)) { mem_fence(CLK_GLOBAL_MEM_FENCE);"
               "((volatile global int *)y)[1]++; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(y, 0); done = "
               "true; }"),
        "64");
    sandbox_expect(box, 0, "clgauge check");
    assert_contains(box->out, "under a lock");
}

static void test_invalid_event(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box, KERNEL("event_t none = 0; wait_group_events(1, &none);"), "64");
    sandbox_expect(box, 1, "clgauge check --format json");
    assert_outcome(box, &(Outcome){"k/64", "failed", "undefined", "no pending copy"});
}

/* No whole group ends in the time that a launch gets, so single work-items have to show the race. */
static void test_slow_kernel(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box, KERNEL("uint s = 1; for (int j = 0; j < 8000; j++) s = s * 5 + 2; *y |= s & 1;"),
                "4096");
    sandbox_expect(box, 1, "clgauge check --format json");
    assert_outcome(box, &(Outcome){"k/4096", "failed", "race y 0", NULL});
}

static void test_comparison(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box, OVERRUN_IF("0"), "4096");
    sandbox_commit(box, "right");
    write_sizes(box, OVERRUN_IF("i == n - 1"), "4096");
    sandbox_expect(box, 1, "clgauge compare --filter k --budget 0.1");
    assert_contains(box->out, "its private array");
    sandbox_commit(box, "overrun");
    sandbox_expect(box, 1, "clgauge track HEAD~1..HEAD --filter k --budget 0.1");
    sandbox_expect(box, 1, "clgauge run --filter k --budget 0.1");
}

static void test_kernel_that_it_cannot_run(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box, KERNEL("y[i] = 1;"), "64");
    sandbox_commit(box, "plain");
    write_sizes(box, KERNEL("__asm__ volatile(\"\"); y[i] = 1;"), "64");
    sandbox_expect(box, 0, "clgauge check");
    assert_contains(box->out, "1 passed; Oclgrind did not run 1 case, so local and private memory");
    sandbox_run(box, "clgauge compare --filter k --budget 0.1 --format json");
    assert_contains(box->out, "coverage-lost");
}

static void test_missing_oclgrind(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    write_sizes(box, KERNEL("y[i] = 1;"), "64");
    sandbox_expect(box, 0,
                   "mkdir bin && ln -s \"$(command -v clgauge)\" \"$(command -v ld)\" bin && "
                   "PATH=$PWD/bin clgauge check");
    assert_contains(box->out, "1 passed; Oclgrind did not run 1 case");
    assert_contains(box->out, "it is not installed");
    sandbox_expect(box, 2, "PATH=$PWD/bin clgauge check --deep");
    assert_contains(box->err, "--deep needs Oclgrind");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/small-cases", test_small_cases);
    g_test_add_func("/simulation/edges", test_edges);
    g_test_add_func("/simulation/chosen-sizes", test_chosen_sizes);
    g_test_add_func("/simulation/cache-follows-changes", test_cache_follows_changes);
    g_test_add_func("/simulation/fault-after-many-reports", test_fault_after_many_reports);
    g_test_add_func("/simulation/open-group-size", test_open_group_size);
    g_test_add_func("/simulation/wrong-value-beside-unset-one", test_wrong_value_beside_unset_one);
    g_test_add_func("/simulation/lock", test_lock);
    g_test_add_func("/simulation/invalid-event", test_invalid_event);
    g_test_add_func("/simulation/slow-kernel", test_slow_kernel);
    g_test_add_func("/simulation/comparison", test_comparison);
    g_test_add_func("/simulation/kernel-that-it-cannot-run", test_kernel_that_it_cannot_run);
    g_test_add_func("/simulation/missing-oclgrind", test_missing_oclgrind);
    return g_test_run();
}
