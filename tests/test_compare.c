/* run, compare and report from end to end. Changes are many times over, so that no verdict rests on a quiet
 * machine. */
#include "support/project.h"

#define QUICKLY "--format json --budget 0.2"
#define SURELY "--format json --threshold 100"

static Sandbox *repository(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    sandbox_commit(box, "first");
    return box;
}

static size_t row_count(const Sandbox *box) {
    return json_array_size(json_object_get(box->json, "rows"));
}

static void test_run(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0, "cd kernels && clgauge run --format json");
    g_assert_cmpuint(row_count(box), ==, 3);
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "spin/4000"), "median_ns"), >, 4000);
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "time_to_load"), "median_ns"), >, 1e6);
    g_autofree char *fresh = g_strdup(box->out);
    sandbox_expect(box, 0, "clgauge report --format json");
    g_assert_cmpstr(box->out, ==, fresh);
    sandbox_expect(box, 0, "clgauge report 1 && git status --porcelain | wc -l >&2");
    assert_contains(box->out, "GB/s");
    assert_lacks(box->out, "\033");
    g_assert_cmpstr(box->err, ==, "0\n");
    sandbox_expect(box, 0, "clgauge run --filter spin/1000 >/dev/null && clgauge report 1 2 --format json");
    assert_verdict(box, "spin/1000", "unpaired");
}

static void test_uncommitted_header(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0, "git checkout -qb topic && echo stashed > note && git stash -qu");
    project_set_work(box, ".", 1000);
    const char *state =
        "cksum .git/index kernels/work.h; git stash list; git for-each-ref; git worktree list";
    sandbox_expect(box, 0, "%s", state);
    g_autofree char *before = g_strdup(box->out);
    sandbox_expect(box, 1, "clgauge compare --filter spin " SURELY);
    assert_verdict(box, "spin/4000", "slower");
    const json_t *row = sandbox_row(box, "spin/4000");
    g_assert_cmpfloat(json_get_number(row, "low"), <, json_get_number(row, "ratio"));
    g_assert_cmpfloat(json_get_number(row, "high"), <, 0.5);
    sandbox_expect(box, 0, "%s", state);
    g_assert_cmpstr(box->out, ==, before);
    sandbox_expect(box, 0, "clgauge compare --filter spin/4000 --fail-on fault " SURELY);
    assert_verdict(box, "spin/4000", "slower");
    sandbox_expect(box, 0, "clgauge compare . main --filter spin/4000 --metric wall " SURELY);
    assert_verdict(box, "spin/4000", "faster");
    sandbox_expect(box, 0, "ls -A \"$TMPDIR\"");
    g_assert_cmpstr(box->out, ==, "");
}

static void test_unchanged(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0, "POCL_DEBUG=0 PRIVATE=secret clgauge compare --seed 7 " SURELY);
    g_assert_cmpuint(row_count(box), ==, 3);
    assert_verdict(box, "spin/1000", "same");
    assert_verdict(box, "time_to_load", "same");
    sandbox_expect(
        box, 0,
        "sqlite3 results/clgauge.db 'SELECT seed FROM runs; SELECT count(DISTINCT round) >= 6 FROM samples;"
        "SELECT DISTINCT setting FROM side_environment; SELECT phase FROM phases'");
    assert_contains(box->out, "7\n1\n");
    assert_contains(box->out, "POCL_DEBUG=0");
    assert_contains(box->out, "start\nplatform\ncontext\nbuild kernels/spin.cl\n");
    sandbox_expect(box, 1, "grep -q secret results/clgauge.db");
}

static void test_rows_without_a_ratio(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "a");
    project_write(box, "b");
    sandbox_expect(
        box, 0,
        "sed -i 's/1000, 4000/4000, 2048/' b/bench/spin.lua && for side in a b; do "
        "sed \"s/'spin', axes/'far', axes/; s/  throughput.*/requires { extension = 'cl_none' }/\" "
        "a/bench/spin.lua > $side/bench/far.lua; done");
    sandbox_expect(box, 0, "clgauge compare ./a ./b --fail-on fault " QUICKLY);
    assert_verdict(box, "spin/1000", "removed");
    assert_verdict(box, "spin/2048", "added");
    assert_verdict(box, "far/1000", "skipped");
    g_assert_cmpfloat(json_get_number(json_object_get(sandbox_row(box, "spin/2048"), "head"), "median_ns"), >,
                      0);
    sandbox_expect(box, 2, "clgauge compare ./a ./b --filter far");
    assert_contains(box->err, "no selected case could run; far/1000: the device lacks cl_none");
    project_break(box, "b");
    sandbox_expect(box, 1, "clgauge compare ./a ./b --filter spin " QUICKLY);
    assert_verdict(box, "spin/4000", "failed");
    sandbox_expect(box, 0, "clgauge compare ./a ./b --filter spin --fail-on never " QUICKLY);
}

static void test_borrowed_suite(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "a");
    project_write(box, "b");
    project_set_work(box, "b", 1000);
    sandbox_expect(box, 1, "rm -r a/bench && clgauge compare ./a ./b --filter spin/4000 " SURELY);
    assert_verdict(box, "spin/4000", "slower");
    sandbox_expect(box, 0, "rm -r a/kernels && clgauge compare ./a ./b " QUICKLY);
    assert_verdict(box, "spin/4000", "added");
    assert_verdict(box, "time_to_load", "skipped");
}

static void test_kernel_of_the_other_side(void) {
    g_autoptr(Sandbox) box = repository();
    project_write(box, "../old");
    project_set_work(box, "../old", 1000);
    sandbox_expect(box, 0,
                   "clgauge compare ../old . --suite \"$PWD/../old/bench\" --filter spin/4000 " SURELY);
    assert_verdict(box, "spin/4000", "faster");
    sandbox_expect(box, 2,
                   "sed \"s|\\.\\./|$PWD/|\" bench/spin.lua >../spin.lua && clgauge compare --suite "
                   "../spin.lua --suite-from head");
    assert_contains(box->err, "base (main): ");
    assert_contains(box->err, "in place of its own kernels/spin.cl");
    sandbox_expect(box, 2, "clgauge compare main main --suite \"$PWD/../spin.lua\"");
    assert_contains(box->err, "in place of its own");
    sandbox_expect(
        box, 0,
        "mkdir ../empty && clgauge compare ../empty . --suite ../spin.lua --filter spin/1000 " SURELY);
    assert_verdict(box, "spin/1000", "same");
    sandbox_expect(box, 0, "mv kernels real && ln -s \"$PWD/real\" kernels");
    sandbox_commit(box, "link");
    sandbox_expect(box, 2, "clgauge compare");
    assert_contains(box->err, "in place of its own real/spin.cl");
}

static void test_header_of_the_other_side(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0,
                   "mkdir include && mv kernels/work.h include && sed -i \"s|'spin')|'spin', { options = '-I "
                   "$PWD/include' })|\" bench/spin.lua");
    sandbox_commit(box, "absolute");
    sandbox_expect(box, 2, "clgauge compare HEAD");
    assert_contains(box->err, "in place of its own include/work.h");
}

static void test_absolute_suite(void) {
    g_autoptr(Sandbox) box = repository();
    project_set_work(box, ".", 1000);
    sandbox_expect(box, 1, "clgauge compare --suite \"$PWD/bench/spin.lua\" --filter spin/4000 " SURELY);
    assert_verdict(box, "spin/4000", "slower");
}

/* The base is quick on values that it has already seen, as a sort is. */
static void test_restored_input(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, "a");
    sandbox_write(box, "a/bench/spin.lua",
                  "benchmark { name = 'drain', axes = { { refill = { false, true } } }, case = function(p)\n"
                  "  local x = p.refill and scratch('x', Int32, 1024) or inout('x', Int32, 1024, function() "
                  "return 400 end)\n"
                  "  if p.refill then write(x, 400) end\n"
                  "  launch(kernel({ source = [[kernel void drain(volatile global int *x) {\n"
                  "    while (x[get_global_id(0)] > 0) x[get_global_id(0)]--; }]] }, 'drain'), { range = "
                  "1024, workgroup = 64 }, x)\n"
                  "  expect(x, function() return 0 end)\n"
                  "end }\n");
    sandbox_expect(box, 0, "clgauge compare ./a ./a --filter drain --fail-on fault " QUICKLY);
    /* 400,000 dependent stores cannot take under 20 µs, and 1024 loads cannot always take more. */
    sandbox_expect(
        box, 0, "sqlite3 results/clgauge.db \"SELECT min(ns) > 20000, count(DISTINCT name) FROM samples\"");
    g_assert_cmpstr(box->out, ==, "1|2\n");
}

static void test_untimed_launch(void) {
    g_autoptr(Sandbox) box = repository();
    project_set_work(box, ".", 1000);
    sandbox_write(box, "bench/spin.lua",
                  "benchmark { name = 'first', axes = { { timed = { true, false } } }, case = function(p)\n"
                  "  local y, k = output('y', Int32, 8192), kernel('../kernels/spin.cl', 'spin')\n"
                  "  launch(k, { range = 8192, workgroup = 64, timed = p.timed }, y, 8192)\n"
                  "  launch(k, { range = 64, workgroup = 64 }, y, 1)\n"
                  "end }\n");
    sandbox_expect(box, 0, "clgauge run --filter first --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "first/true"), "median_ns"), >,
                      10 * json_get_number(sandbox_row(box, "first/false"), "median_ns"));
}

/* The output keeps a count across samples, so this kernel passes every check and dies later. */
static void test_crash_while_timed(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_write(box, "bench/late.lua",
                  "benchmark { name = 'late', case = function()\n"
                  "  launch(kernel({ source = [[kernel void late(global ulong *s) {\n"
                  "    if (s[0] != 12345) { s[0] = 12345; s[1] = 0; }\n"
                  "    if (++s[1] > 8) *(volatile global int *)(s[1] - 1) = 1; }]] }, 'late'), { range = 1 "
                  "}, output('s', UInt64, 2))\n"
                  "end }\n");
    sandbox_expect(box, 1, "clgauge run --filter late --filter spin --format json");
    assert_verdict(box, "late", "failed");
    assert_contains(box->out, "while being timed");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "spin/1000"), "median_ns"), >, 0);
}

static void test_separate_processes(void) {
    g_autoptr(Sandbox) box = repository();
    project_set_work(box, ".", 1000);
    sandbox_expect(box, 1, "clgauge compare main --head-env POCL_DEBUG=0 --filter spin/4000 " SURELY);
    assert_verdict(box, "spin/4000", "slower");
}

/* The layer counts the launches of a clgauge that runs under another. */
static void test_eviction(void) {
    g_autoptr(Sandbox) box = repository();
    const char *outer = "clgauge run --budget 0.001 --format json -- clgauge run --db inner.db --budget "
                        "0.001 --filter spin/1000";
    sandbox_expect(box, 0, "%s", outer);
    assert_lacks(box->out, "clgauge/evict");
    sandbox_expect(box, 0, "%s --evict-cache", outer);
    g_assert_cmpint(json_get_integer(sandbox_row(box, "clgauge/evict"), "launches"), >=, 5);
}

static void test_load_of_a_broken_program(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_write(box, "kernels/work.h", "#error not today\n");
    sandbox_expect(box, 1, "clgauge compare --filter time_to_load --format json");
    assert_verdict(box, "time_to_load", "failed");
    assert_contains(box->out, "not today");
}

static void test_file_read_by_a_fill(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/value.txt", "2");
    sandbox_write(
        box, "bench/a.lua",
        "benchmark { name = 'copy', case = function()\n"
        "  local k = kernel({ source = 'kernel void k(global int *y, global int *x) { *y = *x; }' }, 'k')\n"
        "  local x = input('x', Int32, 1, function() return tonumber(read('value.txt')) end)\n"
        "  local y = output('y', Int32, 1)\n"
        "  launch(k, { range = 1 }, y, x)\n"
        "  expect(y, { 2 })\n"
        "end }");
    sandbox_commit(box, "Copy a two");
    sandbox_write(box, "bench/value.txt", "3");
    sandbox_expect(box, 1, "clgauge compare --filter copy --budget 0.1 --format json");
    g_assert_cmpstr(json_get_text(sandbox_check(box, "copy", "base"), "status"), ==, "passed");
    g_assert_cmpstr(json_get_text(sandbox_check(box, "copy", "head"), "status"), ==, "failed");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compare/run", test_run);
    g_test_add_func("/compare/uncommitted-header", test_uncommitted_header);
    g_test_add_func("/compare/unchanged", test_unchanged);
    g_test_add_func("/compare/rows-without-a-ratio", test_rows_without_a_ratio);
    g_test_add_func("/compare/borrowed-suite", test_borrowed_suite);
    g_test_add_func("/compare/kernel-of-the-other-side", test_kernel_of_the_other_side);
    g_test_add_func("/compare/header-of-the-other-side", test_header_of_the_other_side);
    g_test_add_func("/compare/absolute-suite", test_absolute_suite);
    g_test_add_func("/compare/restored-input", test_restored_input);
    g_test_add_func("/compare/untimed-launch", test_untimed_launch);
    g_test_add_func("/compare/crash-while-timed", test_crash_while_timed);
    g_test_add_func("/compare/separate-processes", test_separate_processes);
    g_test_add_func("/compare/eviction", test_eviction);
    g_test_add_func("/compare/load-of-a-broken-program", test_load_of_a_broken_program);
    g_test_add_func("/compare/file-read-by-a-fill", test_file_read_by_a_fill);
    return g_test_run();
}
