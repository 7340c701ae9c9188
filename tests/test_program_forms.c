/* Programs that are joined, linked or given as SPIR-V, on each runtime that can have them. */
#include "support/outcomes.h"
#include "support/runtimes.h"

static void test_sources(const void *runtime) {
    static const Outcome OUTCOMES[] = {
        {"joined", "passed", NULL, NULL},
        {"joined_overrun", "failed", "out-of-bounds y 64 16", NULL},
        {"joined_error", "failed", "build", "forms/lib/scale.cl:8:31"},
        {"inline_error", "failed", "build", "forms.lua:16 (part 2):2:14"},
        {"linked", "passed", NULL, NULL},
        {"linked_race", "failed", "race y", NULL},
        {"linked_twice", "failed", "build", "does not link with"},
        {"linked_error", "failed", "build", "(link 2):1:14"},
        {"without", "passed", NULL, NULL},
        {"raw_string", "passed", NULL, NULL},
        {"version_1_2", "passed", NULL, NULL},
        {"async_copy", "passed", NULL, NULL},
    };
    g_autoptr(Sandbox) box = sandbox_on(runtime);
    if (!box)
        return;
    check_suite(box, 1, "forms", "");
    assert_outcomes(box, OUTCOMES);
    assert_lacks(box->out, "the runtime fails on the altered kernels");
    if (g_str_has_prefix(runtime, "pocl"))
        assert_outcome(box, &(Outcome){"version_of_runtime", "passed", NULL, NULL});
    /* The system's PoCL may be too old for sub-groups. */
    const json_t *sub_groups = sandbox_check(box, "sub_groups", NULL);
    if (!g_str_equal(runtime, "system") || !json_get_text(sub_groups, "reason"))
        assert_outcome(box, &(Outcome){"sub_groups", "passed", NULL, NULL});
    else
        assert_outcome(box, &(Outcome){"sub_groups", "skipped", NULL, "lacks cl_khr_subgroups"});
}

static void test_simulated(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "first.cl", "int pick(int i);\n");
    sandbox_write(box, "lib/pick.cl", "\n\nint pick(int i) {\n    int t[2] = {1, 2};\n    return t[i];\n}\n");
    sandbox_write(box, "main.cl", "kernel void k(global int *y, int i) { y[0] = 1 + 0 * pick(i); }\n");
    sandbox_write(
        box, "bench/a.lua",
        "local function case(name, k) check { name = name, case = function()\n"
        "  launch(k, { range = 1 }, output('y', Int32, 1), 2) end } end\n"
        "case('joined', kernel({ '../first.cl', '../lib/pick.cl', '../main.cl' }, 'k'))\n"
        "case('linked', kernel({ '../first.cl', '../main.cl' }, 'k', { link = { '../lib/pick.cl' } }))\n");
    sandbox_expect(box, 1, "clgauge check --format json");
    for (const char *const *name = (const char *const[]){"joined", "linked", NULL}; *name; name++) {
        assert_lacks(first_message(box, *name), "#line");
        assert_contains(first_message(box, *name), "at lib/pick.cl:5,");
    }
}

/* An edit to any source of a program makes it another one, and rounds time the linked binary. */
static void test_compared(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "a.cl", "int f(void);\nkernel void k(global int *y) { y[get_global_id(0)] = f(); }\n");
    sandbox_write(box, "b b/b.cl", "\xef\xbb\xbfint f(void) {\r\n    return 1;\r\n}\r\n");
    sandbox_write(box, "bench/a.lua",
                  "local function case(name, k) benchmark { name = name, case = function()\n"
                  "  launch(k, { range = 64 }, output('y', Int32, 64)) end } end\n"
                  "case('joined', kernel({ '../a.cl', '../b b/b.cl' }, 'k'))\n"
                  "case('linked', kernel('../a.cl', 'k', { link = { '../b b/b.cl' } }))\n");
    sandbox_commit(box, "Start");
    sandbox_expect(box, 0, "clgauge run --filter ed --budget 0.5 --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "linked"), "median_ns"), >, 0);
    sandbox_write(box, "b b/b.cl", "int f(void) { return 2; }\n");
    sandbox_expect(box, 1, "clgauge compare --filter ed --budget 0.5 --format json");
    assert_outcome(box, &(Outcome){"joined", "failed", "wrong-value y", "the base has 1"});
    assert_outcome(box, &(Outcome){"linked", "failed", "wrong-value y", "the base has 1"});
}

static void make_module(Sandbox *box, const char *options) {
    sandbox_expect(
        box, 0,
        "mkdir -p bench && cp \"$SOURCE_DIR/tests/suites/module.lua\" bench && "
        "clang-14 -c -target spir64 -O2 -emit-llvm %s \"$SOURCE_DIR/tests/suites/module.cl\" -o k.bc && "
        "llvm-spirv-14 k.bc -o bench/k.spv",
        options);
}

static void test_module(const void *runtime) {
    static const Outcome OUTCOMES[] = {
        {"right", "passed", NULL, NULL},
        {"overrun", "failed", "out-of-bounds y 100 3", NULL},
        {"short", "failed", "unwritten y 98 2", NULL},
        {"wrong", "failed", "wrong-value y 0 100", NULL},
        {"uninitialized", "failed", "uninitialized y", NULL},
        {"modified", "failed", "input-modified y", NULL},
        {"typedef", "passed", NULL, NULL},
        {"swapped", "failed", "launch", "takes a buffer"},
    };
    g_autoptr(Sandbox) box = sandbox_on(runtime);
    if (!box)
        return;
    make_module(box, "-DBIAS=1");
    sandbox_expect(box, 1, "clgauge check --deep --format json");
    assert_outcomes(box, OUTCOMES);
    g_autofree char *not_run = json_dumps(json_object_get(sandbox_check(box, "right", NULL), "not_run"), 0);
    assert_contains(not_run, "work-item order: a SPIR-V program has no source");
    assert_contains(not_run, "reads that the optimiser hides");
    assert_contains(not_run, "Oclgrind: it does not run SPIR-V");
    sandbox_expect(box, 0, "clgauge run --filter right --budget 0.5 --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "right"), "median_ns"), >, 0);
    sandbox_commit(box, "Start");
    make_module(box, "-DBIAS=2");
    sandbox_expect(box, 1, "clgauge compare --filter right --budget 0.5 --format json");
    assert_outcome(box, &(Outcome){"right", "failed", "wrong-value y", NULL});
}

static void test_bad_modules(void) {
    static const char *const DAMAGE[][2] = {
        {"head -c 402 whole.spv", "bench/k.spv is cut short"},
        {"head -c -4 whole.spv", "bench/k.spv is cut short"},
        {"head -c 20 whole.spv", "bench/k.spv has no OpenCL kernel"},
        {"cat k.bc", "bench/k.spv is no binary SPIR-V module"},
        {"true", "bench/k.spv is no binary SPIR-V module"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    make_module(box, "-DBIAS=1");
    sandbox_expect(box, 0, "cp bench/k.spv whole.spv");
    for (size_t i = 0; i < G_N_ELEMENTS(DAMAGE); i++) {
        sandbox_expect(box, 2, "%s > bench/k.spv && clgauge check", DAMAGE[i][0]);
        assert_contains(box->err, "module.lua:2");
        assert_contains(box->err, DAMAGE[i][1]);
    }
}

static void test_mistakes(void) {
    static const char *const CALLS[][2] = {
        {"{}, 'k'", "source must be a string"},
        {"{ 'a.cl', 3 }, 'k'", "part 2 of the first argument of kernel()"},
        {"{ 'a.cl', source = '' }, 'k'", "must be a list"},
        {"{ 'a.cl', { il = 'k.spv' } }, 'k'", "'il'"},
        {"{ il = 'k.spv', source = '' }, 'k'", "both source and il"},
        {"{ il = 'k.spv' }, 'k', { defines = { A = 1 } }", "takes only options"},
        {"'a.cl', 'k', { link = 'b.cl' }", "link must be a list"},
        {"{ 'a.cl', 'absent.cl' }, 'k'", "bench/absent.cl"},
        {"'a.cl', 'k', { link = { 'absent.cl' } }", "bench/absent.cl"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/a.cl", "");
    for (size_t i = 0; i < G_N_ELEMENTS(CALLS); i++) {
        g_autofree char *suite = g_strdup_printf(
            "check { name = 'c', case = function()\nlaunch(kernel(%s), { range = 1 }) end }", CALLS[i][0]);
        sandbox_write(box, "bench/a.lua", suite);
        sandbox_expect(box, 2, "clgauge check");
        assert_contains(box->err, "bench/a.lua:2");
        assert_contains(box->err, CALLS[i][1]);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_test_on("system pocl5 pocl7 intel", "/forms/sources", test_sources);
    add_test_on("pocl7 intel", "/forms/module", test_module);
    g_test_add_func("/forms/simulated", test_simulated);
    g_test_add_func("/forms/compared", test_compared);
    g_test_add_func("/forms/bad-modules", test_bad_modules);
    g_test_add_func("/forms/mistakes", test_mistakes);
    return g_test_run();
}
