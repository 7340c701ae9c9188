/* Weak devices and lying drivers: each gets a right answer or a clear message. */
#include "support/lies.h"
#include "support/outcomes.h"

#define DEVICES "--suite \"$SOURCE_DIR/tests/suites/devices.lua\" --format json "

static const char *const TIMING_COMMANDS[] = {"run --budget 0.2", "compare . . --budget 0.2 --fail-on fault"};

static void test_gpu(void) {
    static const Outcome FAULTS[] = {
        {"no_mask/faulty", "failed", "out-of-bounds y 1000 24", NULL},
        {"no_mask_large/faulty", "failed", "out-of-bounds y 1500000 1060000", NULL},
        {"write_before/faulty", "failed", "out-of-bounds y -1 1", NULL},
        {"write_after/faulty", "failed", "out-of-bounds y 64 1", NULL},
        {"read_before/faulty", "failed", "out-of-bounds x -1 -", "reads outside x"},
        {"read_after/faulty", "failed", "out-of-bounds x 64 -", "reads outside x"},
        {"add_past_end/faulty", "failed", "out-of-bounds y 10 1", NULL},
        {"dead_load/faulty", "failed", "out-of-bounds x 10 -", NULL},
        {"stops_short/faulty", "failed", "unwritten y 253 3", NULL},
        {"clobber/faulty", "failed", "input-modified x 5 2", "launch 2 of 3"},
        {"accumulate/faulty", "failed", "uninitialized y 0 64", NULL},
        {"neighbour/faulty", "failed", "race y", NULL},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "gpu"))
        return;
    g_autoptr(GString) filters = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++)
        g_string_append_printf(filters, " --filter %s", FAULTS[i].name);
    g_string_append(filters, " --filter /repaired");
    check_suite(box, 1, "faults", filters->str);
    assert_outcomes(box, FAULTS);
    assert_all_clean(box, "/repaired", 32);
    check_suite(box, 0, "awkward", "");
    check_suite(box, 0, "shapes", "");
}

/* The stray read is in a middle group, which the simulator leaves out. */
static void test_read_control_on_gpu(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "gpu"))
        return;
    sandbox_write(box, "bench/k.cl",
                  "kernel void k(global int *y, global int *x) {\n"
                  "    y[get_global_id(0)] = x[get_global_id(0) == 2000 ? 4 : 0];\n}");
    sandbox_write(
        box, "bench/a.lua",
        "check { name = 'c', case = function()\n"
        "  local k = kernel('k.cl', 'k')\n"
        "  launch(k, { range = 4096, workgroup = 64 }, output('y', Int32, 4096), input('x', Int32, 4, 0))\n"
        "  expect_fault('out-of-bounds', { buffer = 'x', index = 4 })\n"
        "end }");
    sandbox_run(box, "clgauge check --format json");
    assert_outcome(box, &(Outcome){"c", "skipped", "out-of-bounds x -", "takes --deep"});
    assert_contains(box->out, "the memory around x holds other values");
    assert_contains(box->out, "guard pages: only CPU devices have them");
    sandbox_expect(box, 0, "clgauge check --deep --format json");
    assert_outcome(box, &(Outcome){"c", "passed", "out-of-bounds x 4", NULL});
    sandbox_expect(box, 0, "POCL_DEVICES='pthread pthread' clgauge check --format json");
    assert_outcome(box, &(Outcome){"c", "passed", "out-of-bounds x 4", "on the CPU device"});
    assert_lacks(box->out, "only CPU devices");
}

static void test_weak_device(void) {
    static const Outcome OUTCOMES[] = {
        {"fill/plain", "passed", NULL, NULL},
        {"fill/double", "skipped", NULL, "the device lacks cl_khr_fp64"},
        {"fill/double_inside", "skipped", NULL, "the device lacks cl_khr_fp64"},
        {"fill/wide_group", "skipped", NULL, "its limit is 256"},
        {"fill/large", "failed", "launch", "CL_MEM_OBJECT_ALLOCATION_FAILURE; free some"},
        {"fill/bare_number", "failed", "launch", "argument 2 takes a typed scalar, such as Int32(n)"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "no-double,small-groups,no-memory,no-local-size,no-argument-info"))
        return;
    check_suite(box, 1, "devices", "");
    assert_outcomes(box, OUTCOMES);
    assert_outcome(box, &(Outcome){"tiled", "failed", "local-memory-size", "found 0"});
    for (size_t i = 0; i < G_N_ELEMENTS(TIMING_COMMANDS); i++) {
        /* In a comparison the faults are on both sides. */
        sandbox_expect(box, i == 0, "clgauge %s " DEVICES "--filter fill/", TIMING_COMMANDS[i]);
        assert_outcomes(box, OUTCOMES);
    }
}

static void test_limits_that_show_at_launch(void) {
    static const Outcome OUTCOMES[] = {
        {"fill/wide_group", "passed", NULL, NULL},
        {"fill/large", "failed", "launch", "CL_MEM_OBJECT_ALLOCATION_FAILURE; free some"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "modest-kernels,no-memory-at-launch"))
        return;
    check_suite(box, 1, "devices", "--filter fill/wide_group --filter fill/large");
    assert_outcomes(box, OUTCOMES);
}

static void test_exclusive_device(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "exclusive"))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(TIMING_COMMANDS); i++) {
        sandbox_expect(box, 0, "clgauge %s " DEVICES "--filter fill/plain --filter fill/wide_group",
                       TIMING_COMMANDS[i]);
        assert_outcome(box, &(Outcome){"fill/plain", "passed", NULL, NULL});
        assert_outcome(box, &(Outcome){"fill/wide_group", "passed", NULL, NULL});
    }
    sandbox_expect(box, 2, "flock . clgauge check " DEVICES "--filter fill/");
    assert_contains(box->err, "Is it busy?");
}

static void test_useless_timestamps(gconstpointer lie) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, lie))
        return;
    check_suite(box, 0, "devices", "--filter fill/plain");
    for (size_t i = 0; i < G_N_ELEMENTS(TIMING_COMMANDS); i++) {
        sandbox_expect(box, 2, "clgauge %s " DEVICES "--filter fill/plain", TIMING_COMMANDS[i]);
        assert_contains(box->err, "--metric wall");
    }
    sandbox_expect(box, 0, "clgauge %s " DEVICES "--filter fill/plain --metric wall", TIMING_COMMANDS[0]);
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "fill/plain"), "median_ns"), >, 0);
}

static void test_one_side_without_timestamps(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, ""))
        return;
    sandbox_expect(box, 2, "clgauge %s " DEVICES "--filter fill/plain --head-env LIES=stamps-zero",
                   TIMING_COMMANDS[1]);
    assert_contains(box->out, "timestamps make no sense");
    assert_contains(box->err, "--metric wall");
}

static void test_some_useless_timestamps(gconstpointer lies) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, lies))
        return;
    sandbox_expect(box, 0, "clgauge run " DEVICES "--filter fill/plain");
    const json_t *row = sandbox_row(box, "fill/plain");
    g_assert_cmpfloat(json_get_number(row, "median_ns"), >, 0);
    assert_contains(box->out, "dropped");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/drivers/gpu", test_gpu);
    g_test_add_func("/check/drivers/read-control-on-gpu", test_read_control_on_gpu);
    g_test_add_func("/check/drivers/weak-device", test_weak_device);
    g_test_add_func("/check/drivers/limits-that-show-at-launch", test_limits_that_show_at_launch);
    g_test_add_func("/check/drivers/exclusive-device", test_exclusive_device);
    g_test_add_data_func("/check/drivers/stamps-unset", "stamps-unset", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/stamps-zero", "stamps-zero", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/stamps-backwards", "stamps-backwards", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/stamps-large", "stamps-large", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/stamps-small", "stamps-small", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/gpu-stamps-large", "gpu,stamps-large", test_useless_timestamps);
    g_test_add_data_func("/check/drivers/gpu-stamps-small", "gpu,stamps-small", test_useless_timestamps);
    g_test_add_func("/check/drivers/one-side-without-stamps", test_one_side_without_timestamps);
    g_test_add_data_func("/check/drivers/some-zero", "stamps-zero,sometimes", test_some_useless_timestamps);
    g_test_add_data_func("/check/drivers/some-small", "stamps-small,sometimes", test_some_useless_timestamps);
    return g_test_run();
}
