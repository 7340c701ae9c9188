/* Short launches on a device that calls itself a GPU, behind a host that is slow to enqueue them. */
#include "support/lies.h"

static const char KERNELS[] = "kernel void count(global uint *runs) { ++*runs; }\n"
                              "kernel void work(global uint *y, global const uint *runs, uint period) {\n"
                              "    uint state = 3;\n"
                              "    int steps = *runs % period == 0 ? STEPS : 1000;\n"
                              "    for (int i = 0; i < steps; i++)\n"
                              "        state *= state + 2;\n"
                              "    *y = state & 1;\n"
                              "}\n";

/* `launches` of `work`, which in one run of `period` take the side's number of steps; then a tiny one.
 * The runs are counted in outputs that may hold anything, since a count in scratch would be reset. */
static const char SUITE[] =
    "local function row(name, launches, period)\n"
    "  benchmark { name = name, case = function()\n"
    "    local defines = { STEPS = tonumber(read('steps')) }\n"
    "    local count = kernel('k.cl', 'count', { defines = defines })\n"
    "    local work = kernel('k.cl', 'work', { defines = defines })\n"
    "    local runs, spare = output('runs', UInt32, 1), output('spare', UInt32, 1)\n"
    "    local y = output('y', UInt32, 1)\n"
    "    for _, free in ipairs { runs, spare } do expect(free, function() return nil end) end\n"
    "    launch(count, { range = 1, timed = false }, runs)\n"
    "    for _ = 1, launches do launch(work, { range = 1 }, y, runs, period) end\n"
    "    launch(count, { range = 1 }, spare)\n"
    "    expect(y, function() return 1 end)\n"
    "  end }\n"
    "end\n"
    "row('chain', 4, 1)\n"
    "row('alternating', 1, 2)\n"
    "benchmark { name = 'tiny', case = function()\n"
    "  local runs = inout('runs', UInt32, 1, function() return 0 end)\n"
    "  for _ = 1, 12 do\n"
    "    launch(kernel('k.cl', 'count', { defines = { STEPS = 0 } }), { range = 1 }, runs)\n"
    "  end\n"
    "  expect(runs, function() return 12 end)\n"
    "end }\n";

static Sandbox *sandbox_with_sides(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "base/bench/k.cl", KERNELS);
    sandbox_write(box, "base/bench/s.lua", SUITE);
    sandbox_write(box, "base/bench/steps", "1000");
    sandbox_expect(box, 0, "cp -r base head && echo 60000 >head/bench/steps");
    return sandbox_lie(box, "gpu,slow-enqueue") ? g_steal_pointer(&box) : NULL;
}

/* Even the head's launch is over before the next one arrives. */
static void test_slowdown_between_enqueues(void) {
    g_autoptr(Sandbox) box = sandbox_with_sides();
    if (!box)
        return;
    sandbox_expect(box, 1, "clgauge compare ./base ./head --filter chain --format json");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "chain"), "verdict"), ==, "slower");
}

/* Were the two runs of a sample always in one order, the device's times would be all slow or all quick. */
static void test_every_other_run_is_slow(void) {
    g_autoptr(Sandbox) box = sandbox_with_sides();
    if (!box)
        return;
    sandbox_expect(box, 0, "cd head && clgauge run --filter alternating --format json");
    const json_t *row = sandbox_row(box, "alternating");
    g_assert_cmpfloat(json_get_number(row, "iqr_ns"), >, 0.5 * json_get_number(row, "median_ns"));
}

static void test_host_counts_in_wall_only(void) {
    g_autoptr(Sandbox) box = sandbox_with_sides();
    if (!box)
        return;
    sandbox_expect(box, 0, "cd base && clgauge run --filter tiny --format json");
    g_assert_cmpint(json_get_integer(sandbox_row(box, "tiny"), "dropped"), ==, 0);
    /* A busy machine can delay any sample, so the quickest of each metric are compared. */
    sandbox_expect(box, 0,
                   "sqlite3 base/results/clgauge.db \"SELECT min(ns) FILTER (WHERE metric = 'wall') > "
                   "4 * min(ns) FILTER (WHERE metric = 'device') FROM samples\"");
    g_assert_cmpstr(box->out, ==, "1\n");
}

/* By its own times the head would get no lead-in, and read a hundred times slower. */
static void test_separate_processes_agree(void) {
    g_autoptr(Sandbox) box = sandbox_with_sides();
    if (!box)
        return;
    sandbox_expect(box, 0,
                   "clgauge compare ./base ./base --filter tiny --head-env LIES=gpu,slower-enqueue "
                   "--budget 2 --fail-on fault --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "tiny"), "ratio"), >, 0.1);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lead-in/slowdown-between-enqueues", test_slowdown_between_enqueues);
    g_test_add_func("/lead-in/every-other-run-is-slow", test_every_other_run_is_slow);
    g_test_add_func("/lead-in/host-counts-in-wall-only", test_host_counts_in_wall_only);
    g_test_add_func("/lead-in/separate-processes-agree", test_separate_processes_agree);
    return g_test_run();
}
