/* From files to cases and plans. */
#include <math.h>

#include "support/suites.h"

static void assert_names(const Bench *bench, const char *expected) {
    g_autofree char *names = bench_names(bench);
    g_assert_cmpstr(names, ==, expected);
}

static void test_axes(void) {
    g_autoptr(Bench) bench = bench_new();
    bench_load(bench,
               "local shown = setmetatable({}, { __tostring = function() return 'shown' end })\n"
               "check { name = 'a', axes = { { type = { Int8, Float16 } }, { n = { 2^20, 0.5 } } },\n"
               "  case = function(p) throughput { bytes = p.n * p.type.size, flops = #tostring(p.n) } end }\n"
               "check { name = 'b', axes = { { v = { 'x y', false, { name = 'named' }, shown } } },\n"
               "  repeats = 3, case = function(p) assert(p.v == false) end }");
    assert_names(bench,
                 "a/Int8/1048576 a/Int8/0.5 a/Float16/1048576 a/Float16/0.5 b/x y b/false b/named b/shown");
    const Plan *plan = bench_plan(bench, "a/Float16/1048576");
    g_assert_cmpfloat(plan->bytes, ==, 2 << 20);
    g_assert_cmpfloat(plan->flops, ==, 7);
    plan = bench_plan(bench, "b/false");
    g_assert_cmpuint(plan->repeats, ==, 3);
    g_assert_cmpstr(plan->location, ==, "bench/a.lua:4");
    g_assert_false(plan->is_benchmark);
    g_assert_null(suite_find(bench->suite, "b"));
}

static void test_steps(void) {
    g_autoptr(Bench) bench = bench_new();
    const Plan *plan = bench_case(bench, "local x = inout('x', Int32, 4, 0)\n"
                                         "launch(k, { range = 7, timed = false })\n"
                                         "write(x, 1)\n"
                                         "launch(k, { range = { 300, 5000 }, workgroup = 2^8 }, x, 2^3, "
                                         "UInt8(4), local_memory(40), bytes('ab'))\n"
                                         "write(x, 2)");
    g_assert_cmpuint(plan->steps->len, ==, 4);
    Step **steps = (Step **)plan->steps->pdata;
    g_assert_true(!steps[0]->timed && !steps[1]->timed && steps[2]->timed && steps[3]->timed);
    g_assert_cmpuint(steps[0]->launch->workgroup[0], ==, 0);
    g_assert_true(steps[1]->buffer == plan->buffers->pdata[0]);
    g_assert_cmpstr(steps[2]->location, ==, "bench/a.lua:5");
    const Launch *launch = steps[2]->launch;
    static const size_t GLOBAL[] = {512, 5000, 1};
    static const size_t WORKGROUP[] = {256, 1, 1};
    g_assert_cmpuint(launch->dimensions, ==, 2);
    g_assert_cmpuint(launch->range[0], ==, 300);
    g_assert_cmpint(memcmp(launch->global, GLOBAL, sizeof GLOBAL), ==, 0);
    g_assert_cmpint(memcmp(launch->workgroup, WORKGROUP, sizeof WORKGROUP), ==, 0);
    const Argument *arguments = &g_array_index(launch->arguments, Argument, 0);
    g_assert_true(arguments[0].kind == ARGUMENT_BUFFER && arguments[0].buffer == steps[1]->buffer);
    g_assert_true(arguments[1].kind == ARGUMENT_NUMBER && arguments[1].number.integer == 8);
    g_assert_true(arguments[2].kind == ARGUMENT_SCALAR && arguments[2].type == ELEMENT_UINT8);
    g_assert_true(arguments[3].kind == ARGUMENT_LOCAL && arguments[3].local_size == 40);
    g_autoptr(GBytes) bytes = g_bytes_new_static("ab", 2);
    g_assert_true(g_bytes_equal(arguments[4].bytes, bytes));
}

static void test_promises(void) {
    g_autoptr(Bench) bench = bench_new();
    const Plan *plan =
        bench_case(bench, "expect_fault('out-of-bounds', { buffer = 'y', index = -1 })\n"
                          "local y = output('y', Float64, 2^28)\n"
                          "expect_fault('unwritten', { buffer = y, count = 4 })\n"
                          "known_fault('race', { device = 'PoCL 6', reason = 'why' })\n"
                          "requires { extension = 'a' } requires { extension = { 'b', 'c' } }\n"
                          "expect_local_memory(k, 40)\n"
                          "expect(y, { abs = 0 }) expect(y, 1) expect(y, nil, { ulp = 2 })");
    const ExpectedFault *faults = &g_array_index(plan->expected_faults, ExpectedFault, 0);
    g_assert_true(faults[0].kind == FAULT_OUT_OF_BOUNDS && faults[0].index == -1 && !faults[0].has_count);
    g_assert_true(faults[1].kind == FAULT_UNWRITTEN && faults[1].count == 4 && !faults[1].has_index);
    g_assert_cmpstr(faults[1].buffer, ==, "y");
    g_assert_cmpstr(g_array_index(plan->known_faults, KnownFault, 0).device, ==, "PoCL 6");
    g_assert_cmpuint(plan->extensions->len, ==, 3);
    g_assert_cmpstr(plan->extensions->pdata[2], ==, "c");
    g_assert_cmpuint(g_array_index(plan->local_memory, LocalMemoryPromise, 0).bytes, ==, 40);
    g_assert_cmpuint(plan->programs->len, ==, 1);
    const Buffer *y = plan->buffers->pdata[0];
    g_assert_true(y->expect && y->tolerance.abs == 0 && y->tolerance.ulp == 2 && isnan(y->tolerance.rel));
}

static void test_modules(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "bench/lib/x.lua",
                  "function declare(name) check { name = name, case = print } end");
    sandbox_write(bench->box, "bench/b.lua", "require 'lib.x' declare((...):upper()) return { n = 3 }");
    sandbox_write(bench->box, "bench/c.lua",
                  "assert(rawget(_G, 'declare') == nil and rawget(_G, 'mine') == nil)\n"
                  "assert(require('b') == require('b')) declare('c' .. require('b').n)");
    sandbox_write(bench->box, "bench/.hidden.lua", "error('loaded')");
    bench_load(bench, "mine = 1 require 'b' declare 'a'");
    assert_names(bench, "B a c3");
}

static void test_library(void) {
    g_autoptr(Bench) bench = bench_new();
    bench_load(
        bench,
        "assert(not (os or io or debug or package or dofile or loadfile))\n"
        "assert(not load(string.dump(function() end), 'dump', 'b'))\n"
        "mine = 5 assert(load('return mine')() == 5 and load('return a', 'a', 't', { a = 1 })() == 1)\n"
        "unset = nil assert(unset == nil)\n"
        "assert(select(2, xpcall(error, string.upper, 'x')) == 'X')\n"
        "assert(select(3, xpcall(math.modf, print, 1.5)) == 0.5)\n"
        "for _ = 1, 100 do local n = math.random(2, 3) assert(n == 2 or n == 3) end\n"
        "for key in pairs { 'first', d = 1, b = 1, e = 1, a = 1, c = 1 } do\n"
        "  check { name = key .. Int8, case = print }\n"
        "end");
    assert_names(bench, "1Int8 aInt8 bInt8 cInt8 dInt8 eInt8");
}

static void test_print_is_silent(void) {
    if (g_test_subprocess()) {
        g_autoptr(Bench) bench = bench_new();
        bench_load(bench, "print('noise')");
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stdout_unmatched("*noise*");
}

static void test_files_as_saved(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "d\xc3\xa9j\xc3\xa0 vu/s.lua",
                  "\xef\xbb\xbf-- caf\xe9\r\ncheck { name = read('name.txt'), case = print }\r\n");
    sandbox_write(bench->box, "d\xc3\xa9j\xc3\xa0 vu/name.txt", "linked");
    sandbox_expect(bench->box, 0,
                   "mkdir bench && cd bench && ln -s ../d*vu/s.lua b.lua && ln -s b.lua c.lua");
    bench_load(bench, "#!/usr/bin/env clgauge\n");
    assert_names(bench, "linked");
    g_assert_cmpstr(bench_plan(bench, "linked")->location, ==, "bench/b.lua:2");
}

static void test_borrowed(void) {
    g_autoptr(Bench) lender = bench_new();
    g_autoptr(Bench) side = bench_new();
    sandbox_write(lender->box, "bench/lib/files.lua", "return { 'k', 'new' }");
    sandbox_write(lender->box, "bench/z.lua", "read('new.txt') check { name = 'z', case = print }");
    sandbox_write(lender->box, "bench/new.txt", "");
    sandbox_write(lender->box, "kernels/new.cl", "");
    sandbox_write(lender->box, "bench/a.lua",
                  "for _, name in ipairs(require 'lib.files') do\n"
                  "  local k = kernel('../kernels/' .. name .. '.cl', name)\n"
                  "  benchmark { name = name, case = function() launch(k, { range = 1 }) end }\n"
                  "end");
    sandbox_write(side->box, "kernels/k.cl", "own");
    g_autofree char *absolute = sandbox_path(lender->box, "bench/a.lua");
    SuiteSource source = {side->box->root, lender->box->root,
                          (const char *[]){absolute, "../project/bench", "absent", NULL}};
    g_assert_true(suite_exists(&source));
    g_autoptr(GError) error = NULL;
    side->suite = suite_load(&source, &error);
    g_assert_no_error(error);
    assert_names(side, "k new");
    g_assert_cmpstr(((const Program *)bench_plan(side, "k")->programs->pdata[0])->source, ==, "own");
    g_assert_null(suite_plan(side->suite, "new", &error));
    g_assert_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT);
    assert_contains(error->message, "bench/a.lua:2: cannot read kernels/new.cl");
    source.suite_root = side->box->root;
    source.paths++;
    g_assert_false(suite_exists(&source));
}

static char *digest_with(const char *module, const char *data) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_write(bench->box, "bench/lib/m.lua", module);
    sandbox_write(bench->box, "data", data);
    bench_case(bench, "require 'lib.m' read '../data'");
    return suite_digest(bench->suite);
}

static void test_digest(void) {
    g_autofree char *first = digest_with("", "");
    g_autofree char *again = digest_with("", "");
    g_autofree char *other_module = digest_with("return 1", "");
    g_autofree char *other_data = digest_with("", "1");
    g_assert_cmpstr(first, ==, again);
    g_assert_cmpstr(first, !=, other_module);
    g_assert_cmpstr(first, !=, other_data);
}

static void test_manual(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_expect(bench->box, 0,
                   "sed -n '/^```lua/,/^```$/{/^```$/q;/^```/!p}' \"$SOURCE_DIR/docs/suites.md\"");
    bench_load(bench, bench->box->out);
    assert_names(bench, "twice/Int32/1000 twice/Int32/1048576 twice/Float32/1000 twice/Float32/1048576");
    Buffer **buffers = (Buffer **)bench_plan(bench, "twice/Int32/1000")->buffers->pdata;
    const gint32 *x = fill_contents(buffers[0]->fill, NULL);
    const gint32 *y = oracle_expected(buffers[1]->expect, NULL)->values;
    g_assert_cmpint(y[999], ==, (gint64)2 * x[999]);
}

/* The annotations are Lua too, and must name each global that plain Lua lacks. */
static void test_annotations(void) {
    g_autoptr(Bench) bench = bench_new();
    sandbox_expect(bench->box, 0, "cp \"$SOURCE_DIR/share/clgauge.lua\" .");
    bench_load(
        bench,
        "local annotated = {}\n"
        "local globals = setmetatable({}, { __newindex = function(_, name) annotated[name] = true end })\n"
        "assert(load(read '../clgauge.lua', 'annotations', 't', globals))()\n"
        "for name in pairs(annotated) do assert(_G[name]) end\n"
        "for name in pairs(_G) do if not annotated[name] then check { name = name, case = print } end end");
    assert_names(bench, "_G _VERSION assert collectgarbage error getmetatable ipairs load math next pairs "
                        "pcall print rawequal rawget rawlen rawset require select setmetatable string table "
                        "tonumber tostring type utf8 warn xpcall");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/suite/axes", test_axes);
    g_test_add_func("/suite/steps", test_steps);
    g_test_add_func("/suite/promises", test_promises);
    g_test_add_func("/suite/modules", test_modules);
    g_test_add_func("/suite/library", test_library);
    g_test_add_func("/suite/print", test_print_is_silent);
    g_test_add_func("/suite/files-as-saved", test_files_as_saved);
    g_test_add_func("/suite/borrowed", test_borrowed);
    g_test_add_func("/suite/digest", test_digest);
    g_test_add_func("/suite/manual", test_manual);
    g_test_add_func("/suite/annotations", test_annotations);
    return g_test_run();
}
