/* What checking adds to a comparison: the base as the reference, changes of status, and changed workloads. */
#include <string.h>

#include "support/outcomes.h"

#define COMPARE "clgauge compare ./base ./head --budget 0.2 --fail-on fault "

static const char KERNELS[] = "kernel void scale(global float *y, global const float *x, float a) {\n"
                              "    y[get_global_id(0)] = a * x[get_global_id(0)] * FACTOR;\n"
                              "}\n"
                              "kernel void fill(global int *y, int n) {\n"
                              "    if (get_global_id(0) < n + EXCESS) y[get_global_id(0)] = 1;\n"
                              "}\n";

static void write_side(Sandbox *box, const char *side, const char *defines, const char *suite) {
    g_autofree char *kernel_path = g_strconcat(side, "/bench/k.cl", NULL);
    g_autofree char *suite_path = g_strconcat(side, "/bench/a.lua", NULL);
    g_autofree char *kernels = g_strconcat(defines, "\n", KERNELS, NULL);
    sandbox_write(box, kernel_path, kernels);
    sandbox_write(box, suite_path, suite);
}

#define RIGHT "#define FACTOR 1\n#define EXCESS 0"

static void test_base_is_the_reference(void) {
    static const char SUITE[] =
        "check { name = 'scale', case = function()\n"
        "  launch(kernel('k.cl', 'scale'), { range = 64 }, output('y', Float32, 64),\n"
        "    input('x', Float32, 64, random(1, 2)), 3)\n"
        "end }";
    g_autoptr(Sandbox) box = sandbox_new();
    write_side(box, "base", RIGHT, SUITE);
    write_side(box, "head", "#define FACTOR 1.0000002f\n#define EXCESS 0", SUITE);
    sandbox_expect(box, 0, COMPARE "--format json");
    assert_lacks(box->out, "no expect or verify");

    write_side(box, "head", "#define FACTOR 1.001f\n#define EXCESS 0", SUITE);
    sandbox_expect(box, 1, COMPARE "--format json");
    assert_outcome(box, &(Outcome){"scale", "failed", "wrong-value y 0 64", "the base has"});
    g_autofree char *message = g_strdup(first_message(box, "scale"));
    sandbox_expect(box, 1, "%s --format json", strstr(message, "clgauge compare"));
    g_assert_cmpstr(first_message(box, "scale"), ==, message);
}

/* Each case fills `n` of 10 elements, so 11 is out of bounds and 9 leaves one unwritten. */
static char *filling(int fixed, int broken, int both, int grown, int other, const char *needs) {
    return g_strdup_printf(
        "for name, n in pairs { fixed = %d, broken = %d, both = %d, grown = %d, other = %d, needy = 10 } do\n"
        "  check { name = name, case = function()\n"
        "    launch(kernel('k.cl', 'fill'), { range = 16 }, output('y', Int32, 10), n)\n"
        "    if name == 'needy' then requires { extension = %s } end\n"
        "  end }\n"
        "end",
        fixed, broken, both, grown, other, needs);
}

static void test_changes(void) {
    static const struct {
        const char *name;
        int status;
        const char *heading;
    } CHANGES[] = {{"fixed", 0, "Fixed"},
                   {"broken", 1, "New faults"},
                   {"both", 0, "Faults on both sides"},
                   {"grown", 1, "on the base this fault has 1 element"},
                   {"other", 1, "New faults"},
                   {"needy", 1, "Newly skipped"}};
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *base = filling(11, 10, 12, 11, 11, "nil");
    g_autofree char *head = filling(10, 11, 11, 12, 9, "'cl_absent'");
    write_side(box, "base", RIGHT, base);
    write_side(box, "head", RIGHT, head);
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGES); i++) {
        sandbox_expect(box, CHANGES[i].status, COMPARE "--filter %s", CHANGES[i].name);
        assert_contains(box->out, CHANGES[i].heading);
    }
    sandbox_expect(box, 0, COMPARE "--fail-on never");
}

/* The working tree has no suite, so `clgauge check` could not repeat the fault. */
static void test_repeat_with_borrowed_suite(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *suite = filling(10, 10, 10, 10, 10, "nil");
    write_side(box, "base", RIGHT, suite);
    write_side(box, ".", "#define FACTOR 1\n#define EXCESS 1", "");
    sandbox_expect(box, 1, "rm bench/a.lua && clgauge compare ./base --filter broken --format json");
    g_autofree char *repeat = g_strdup(json_get_text(sandbox_check(box, "broken", "head"), "repeat"));
    sandbox_expect(box, 1, "%s --format json", repeat);
    assert_outcome(box, &(Outcome){"broken", "failed", "out-of-bounds y 10 1", NULL});
}

static char *scaling(const char *cases) {
    return g_strconcat("local function case(name, n, range, a, low)\n"
                       "  benchmark { name = 'w/' .. name, case = function()\n"
                       "    local x, y = input('x', Float32, n, random(low, 2)), inout('y', Float32, n, 0)\n"
                       "    launch(kernel('k.cl', 'scale'), { range = range, workgroup = 8 }, y, x, a)\n"
                       "    expect(y, function(i) return i < range and a * x[i] or 0 end)\n"
                       "  end }\n"
                       "end\n",
                       cases, NULL);
}

static void test_workload_changed(void) {
    static const char *const CHANGED[] = {"w/size", "w/range", "w/scalar", "w/input"};
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *base =
        scaling("for _, name in ipairs { 'size', 'range', 'scalar', 'input', 'kept' } do\n"
                "  case(name, 64, 64, 3, 1)\n"
                "end");
    g_autofree char *head = scaling("case('size', 32, 32, 3, 1) case('range', 64, 32, 3, 1)\n"
                                    "case('scalar', 64, 64, 4, 1) case('input', 64, 64, 3, 0)\n"
                                    "case('kept', 64, 64, 3, 1)");
    write_side(box, "base", RIGHT, base);
    write_side(box, "head", RIGHT, head);
    sandbox_expect(box, 0, COMPARE "--filter w/ --format json");
    for (size_t i = 0; i < G_N_ELEMENTS(CHANGED); i++) {
        const json_t *row = sandbox_row(box, CHANGED[i]);
        g_assert_cmpstr(json_get_text(row, "verdict"), ==, "unsure");
        assert_contains(json_get_text(row, "note"), "workload changed");
    }
    const char *note = json_get_text(sandbox_row(box, "w/kept"), "note");
    assert_lacks(note ? note : "", "workload changed");
}

static char *tuning(int swapped, const char *table, int parts) {
    return g_strdup_printf(
        "local k = { source = [[\n"
        "kernel void swap(global int2 *y, int n) { y[get_global_id(0)] = y[get_global_id(0)].yx; }\n"
        "kernel void copy(global int *y, global int *x, global int *t) { y[get_global_id(0)] = "
        "x[get_global_id(0)]; }\n"
        "kernel void sum(global float *y, global float *x, int n) {\n"
        "  float s = 0; for (int i = 0; i < n; i++) s += x[get_global_id(0) * n + i]; y[get_global_id(0)] = "
        "s; }]] }\n"
        "benchmark { name = 'w/swap', case = function() local n = %d\n"
        "  launch(kernel(k, 'swap'), { range = n }, inout('y', Int32, 64, iota()), n) end }\n"
        "benchmark { name = 'w/table', case = function()\n"
        "  local x = input('x', Int32, 64, iota())\n"
        "  launch(kernel(k, 'copy'), { range = 64 }, output('y', Int32, 64), x, %s) end }\n"
        "benchmark { name = 'w/sum', case = function()\n"
        "  local n, parts = 1 << 16, %d\n"
        "  local p, y = scratch('p', Float32, parts), output('y', Float32, 1)\n"
        "  launch(kernel(k, 'sum'), { range = parts }, p, input('x', Float32, n, 0.1), n // parts)\n"
        "  launch(kernel(k, 'sum'), { range = 1 }, y, p, parts)\n"
        "  expect(y, { n / 10 }, { rel = 1e-3 }) end }\n",
        swapped, table, parts);
}

/* Half the swaps leave the same sum; a new table, or another split of a sum, leaves the same work. */
static void test_workload_tuned(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *base = tuning(32, "x", 256);
    g_autofree char *head = tuning(16, "input('t', Int32, 4, 7)", 2);
    write_side(box, "base", RIGHT, base);
    write_side(box, "head", RIGHT, head);
    sandbox_expect(
        box, 0,
        COMPARE
        "--filter w/ --format json | jq -r '.rows[] | select(.note // \"\" | test(\"workload\")).name'");
    g_assert_cmpstr(box->out, ==, "w/swap\n");
}

/* A command's build line runs after the cases are checked and before they are timed. */
static void test_edit_during_run(void) {
    static const char *const FILES[] = {"k.h", "k.cl", "a.lua", "n.txt"};
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *suite = g_strdup_printf(
            "benchmark { name = 'fill', case = function()\n"
            "  launch(kernel('k.cl', 'fill'), { range = 8 }, output('y', Int32, 8), tonumber(read 'n.txt'))\n"
            "end }\n"
            "command { name = 'edit', build = 'echo >> bench/%s', run = { 'true' } }\n",
            FILES[i]);
        write_side(box, ".", "#include \"k.h\"", suite);
        sandbox_write(box, "bench/k.h", RIGHT);
        sandbox_write(box, "bench/n.txt", "8");
        sandbox_expect(box, 2, "clgauge run --filter fill --filter edit --budget 0.2");
        assert_contains(box->err, "changed during the run");
        assert_contains(box->err, i ? FILES[i] : "k.cl or a file that it includes");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/compare/base-is-the-reference", test_base_is_the_reference);
    g_test_add_func("/check/compare/changes", test_changes);
    g_test_add_func("/check/compare/repeat-with-borrowed-suite", test_repeat_with_borrowed_suite);
    g_test_add_func("/check/compare/workload-changed", test_workload_changed);
    g_test_add_func("/check/compare/workload-tuned", test_workload_tuned);
    g_test_add_func("/check/compare/edit-during-run", test_edit_during_run);
    return g_test_run();
}
