/* --axis, from the command line to the workers. */
#include "support/sandbox.h"

static const char SUITE[] =
    "benchmark { name = 'fill', axes = { { type = { Int32 } }, { n = { 64 } } }, case = function(p)\n"
    "  local y = output('y', p.type, p.n)\n"
    "  launch(kernel('fill.cl', 'fill', { defines = { T = p.type } }), { range = p.n }, y)\n"
    "  expect(y, iota())\n"
    "end }\n"
    "check { name = 'other', case = function() end, axes = { { mode = { 'a' } }, { fast = { true } },\n"
    "  { shape = { { name = 'wide' }, { name = 'tall' } } } } }\n";

static Sandbox *project(void) {
    Sandbox *box = sandbox_new();
    sandbox_write(box, "bench/fill.lua", SUITE);
    sandbox_write(box, "bench/fill.cl",
                  "kernel void fill(global T *y) { y[get_global_id(0)] = get_global_id(0) % 100; }\n");
    return box;
}

static void test_values(void) {
    g_autoptr(Sandbox) box = project();
    sandbox_expect(box, 0, "clgauge list --filter fill --axis 'n=2^10, 1<<4,1024,1e3' --axis n=7");
    g_assert_cmpstr(box->out, ==, "fill/Int32/1024\nfill/Int32/16\nfill/Int32/1000\nfill/Int32/7\n");
    sandbox_expect(box, 0, "clgauge list --filter fill --axis type=UInt8,float");
    g_assert_cmpstr(box->out, ==, "fill/UInt8/64\nfill/Float32/64\n");
    sandbox_expect(box, 0,
                   "clgauge list --filter other --axis mode=2^3,é --axis fast=false --axis shape=tall");
    g_assert_cmpstr(box->out, ==, "other/2^3/false/tall\nother/é/false/tall\n");
}

static void test_mistakes(void) {
    static const char *const MISTAKES[][2] = {
        {"tpye=Int8", "did you mean type?"},
        {"type=Flaot32", "did you mean Float32?"},
        {"shape=wid", "did you mean wide?"},
        {"n=many", "\"many\" is no value for the axis n"},
        {"n=2^", "no value"},
        {"n=", "no value"},
        {"n", "NAME=VALUE"},
        {"n=1 -- true", "has no axes"},
    };
    g_autoptr(Sandbox) box = project();
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
        sandbox_expect(box, 2, "clgauge check --axis %s", MISTAKES[i][0]);
        assert_contains(box->err, MISTAKES[i][1]);
    }
}

static void test_workers_and_repeat(void) {
    g_autoptr(Sandbox) box = project();
    sandbox_expect(box, 1, "clgauge check --filter fill --axis n=100,2^7 --format json");
    g_assert_cmpstr(json_get_text(sandbox_check(box, "fill/Int32/100", NULL), "status"), ==, "passed");
    assert_contains(box->out, "clgauge check --axis 'n=100,2^7' --filter fill/Int32/128");
}

static void test_both_sides(void) {
    g_autoptr(Sandbox) box = project();
    sandbox_commit(box, "Start");
    sandbox_expect(box, 0,
                   "clgauge compare HEAD --filter fill --axis n=32 --fail-on fault --budget 1 --format json");
    g_assert_cmpstr(json_get_text(sandbox_check(box, "fill/Int32/32", "base"), "status"), ==, "passed");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "fill/Int32/32"), "ratio"), >, 0);
}

static void test_history(void) {
    g_autoptr(Sandbox) box = project();
    sandbox_commit(box, "Start");
    sandbox_expect(box, 0, "sed -i 's/ 100;/ 10;/' bench/fill.cl");
    sandbox_commit(box, "Wrap early");
    sandbox_expect(box, 2, "clgauge track HEAD~..HEAD --axis tpye=Int8");
    assert_contains(box->err, "did you mean type?");
    sandbox_run(box, "clgauge bisect HEAD~ HEAD --axis n=32 --filter fill/Int32/32");
    assert_contains(box->out, "Wrap early");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/axis/values", test_values);
    g_test_add_func("/axis/mistakes", test_mistakes);
    g_test_add_func("/axis/workers-and-repeat", test_workers_and_repeat);
    g_test_add_func("/axis/both-sides", test_both_sides);
    g_test_add_func("/axis/history", test_history);
    return g_test_run();
}
