/* Each mistake in a suite is told with its file, line, cause and remedy, and each limit holds. */
#include <string.h>

#include "suite/library.h"
#include "support/suites.h"

/* Each stands on line 2. */
static const char *const AT_TOP_LEVEL[][2] = {
    {"check {{", "near <eof>"},
    {"error({})", "table"},
    {"error('plain', 0)", "plain"},
    {"check { name = 'a', cse = print }", "unknown key 'cse' in check{}; did you mean 'case'?"},
    {"check { 'a', case = print }", "has no key; use one of: name, axes, case, repeats"},
    {"check { name = 'a' }", "`case` in check{} must be a function, not nil"},
    {"check { name = 'a\\n', case = print }", "control character"},
    {"check { name = 'a', case = print, repeats = 0 }",
     "repeats must be a whole number of at least 1, not 0"},
    {"check { name = 'a', case = print, axes = { n = { 1 } } }", "axes must be a list"},
    {"check { name = 'a', case = print, axes = { { n = {} } } }", "axis 'n' is empty"},
    {"check { name = 'a', case = print, axes = { { n = 1 } } }", "axis 'n' must be a list, not 1"},
    {"check { name = 'a', case = print, axes = { { n = { 1 }, m = { 1 } } } }", "exactly one name"},
    {"check { name = 'a', case = print, axes = { { n = { 1 } }, { n = { 1 } } } }", "two axes are named 'n'"},
    {"check { name = 'a', case = print, axes = { { n = { {} } } } }", "a table with a `name`"},
    {"check { name = 'a', case = print, axes = { { n = { 1, 1.0 } } } }", "already a case named 'a/1'"},
    {"check { name = 'time_to_load', case = print }", "own rows"},
    {"check { name = 'time_to_load', case = print, axes = { { n = { 'cold' } } } }", "own rows"},
    {"benchmark { name = 'a', case = function() end }", "no timed launch"},
    {"input('x', Int8, 1, 0)", "input() is called outside a case"},
    {"os.exit(0)", "suites have no os"},
    {"require 'lib.absent'", "there is no bench/lib/absent.lua"},
    {"require 'a'", "requires itself"},
    {"read '.'", "not a regular file"},
    {"setmetatable({}, { __gc = print })", "__gc"},
    {"local function f() return 1 + f() end f()", "stack overflow"},
    {"local x check { name = 'a', axes = { { n = { 1, 2 } } }, case = function() x = x or input('x', Int8, "
     "1, 0) "
     "return x[0] end }",
     "belongs to another case"},
    {"local v = {} for i = 1, 999 do v[i] = i end check { name = 'a', case = print, axes = { { a = v }, { b "
     "= v } } }",
     "limit of 100000 cases"},
    {"for i = 1, 1e9 do check { name = 'a' .. i, case = print } end", "limit of 100000 cases"},
};

static const char *const IN_CASE[][2] = {
    {"output('x', Flaot32, 1)", "'Flaot32' is not defined; did you mean 'Float32'?"},
    {"output('x', 'float', 1)", "must be a type such as Float32 or Int32, not the string \"float\""},
    {"output('x', Int8, -1)", "at least 0, not -1"},
    {"output('x', Int8, 1.5)", "at least 0, not 1.5"},
    {"output('x', Float64, 1 << 62)", "limit of 16 GiB"},
    {"output('x', Int8, 1, 0)", "use inout()"},
    {"output('x', Int8, 1) scratch('x', Int8, 1)", "already has a buffer named 'x'"},
    {"input('x', Int8, 1)", "the fill of 'x' must be a number, a list"},
    {"input('x', Int8, 3, { 1, 2 })", "a list of 2 values, but the buffer has 3"},
    {"input('x', Int8, 2, { [0] = 1, 2 })", "has 0 as a key"},
    {"input('x', Int8, 2, { 1, 'two' })", "element 1 of the fill of 'x' must be a number"},
    {"input('x', Int8, 1, 128)", "Int8 holds whole numbers from -128 to 127"},
    {"input('x', UInt8, 1, function() return -1 end)", "element 0 of the fill of 'x' is -1"},
    {"input('x', Int8, 1, function() end)", "must be a number, not nil"},
    {"input('x', Int8, 1, random(0, 0.5))", "the high end of the fill of 'x' is 0.5"},
    {"input('x', Int8, 1, random(1, 0))", "put high above low"},
    {"input('x', Float16, 1, random(0, 1e6))", "not finite in Float16"},
    {"input('x', Int16, 2, bytes('abc'))", "has 3 bytes, but 2 elements of Int16 take 4"},
    {"local x x = input('x', Int8, 2, function() return x[0] end)", "reads that buffer itself"},
    {"input('x', Int8, 1, function() throughput {} end)", "called from a fill, expect or verify"},
    {"print(input('x', Int8, 4, 0)[4])",
     "index 4 is outside buffer 'x', whose indices are the whole numbers 0 to 3"},
    {"print(input('x', Int8, 4, 0)[0.5])", "index 0.5 is outside"},
    {"print(input('x', Int8, 4, 0).cuont)", "did you mean 'count'?"},
    {"print(output('x', Int8, 4)[0])", "no initial values"},
    {"input('x', Int8, 4, 0)[0] = 1", "cannot be assigned to"},
    {"print(Int8.szie)", "did you mean 'size'?"},
    {"UInt32(-1)", "UInt32 holds whole numbers from 0 to 4294967295"},
    {"expect(output('y', Int32, 2), function(i) return i / 2 end)",
     "element 1 of what is expected of 'y' is 0.5"},
    {"expect(output('y', Int8, 1), { 1 }, { ulps = 1 })", "did you mean 'ulp'?"},
    {"expect(output('y', Int8, 1), { 1 }, { abs = -1 })", "at least 0"},
    {"expect(output('y', Int8, 1))", "neither values nor a tolerance"},
    {"local y = output('y', Int8, 1) expect(y, { 1 }) expect(y, { 2 })", "already has expected values"},
    {"verify('y', print)", "must be a buffer"},
    {"kernel('k.cl', 'k', { define = {} })", "did you mean 'defines'?"},
    {"kernel('k.cl', 'k', { defines = { 'FAST' } })", "a macro's name"},
    {"kernel('k.cl', 'k', { defines = { A = {} } })", "define A must be"},
    {"kernel({ sorce = '' }, 'k')", "did you mean 'source'?"},
    {"launch(kernel('k.cl', 'k'), { range = 1 })", "cannot read bench/k.cl"},
    {"launch('k', { range = 1 })", "must be a kernel"},
    {"launch(k, {})", "range must be a number or a list of up to three, not nil"},
    {"launch(k, { range = 1, workgrup = 1 })", "did you mean 'workgroup'?"},
    {"launch(k, { range = { 1, 1, 1, 1 } })", "4 dimensions"},
    {"launch(k, { range = 4, workgroup = { 2, 2 } })", "range has only 1"},
    {"launch(k, { range = { 2^32, 2^32 } })", "2^63 work-items"},
    {"launch(k, { range = math.maxinteger, workgroup = 2 })", "2^63 work-items"},
    {"launch(k, { range = 1 }, bytes('a'), nil)", "argument 2 must be a buffer"},
    {"launch(k, { range = 1 }) launch(k, { range = 1, timed = false })", "only leading launches"},
    {"while true do launch(k, { range = 1 }) end", "limit of 100000"},
    {"expect_fault('out-of-bound')", "did you mean 'out-of-bounds'?"},
    {"known_fault('race', { devise = 'x' })", "did you mean 'device'?"},
    {"requires { extensions = 'x' }", "did you mean 'extension'?"},
    {"throughput { byte = 1 }", "did you mean 'bytes'?"},
    {"Vector(Int8, 5)", "must be 2, 3, 4, 8 or 16, not 5"},
    {"Vector(Vector(Int8, 2), 2)", "must be a scalar type such as Float32, not Int8x2"},
    {"Vector(Int8, 2) { 1, 2, 3 }", "the Int8x2 must be a list of 2 values"},
    {"Vector(Int8, 2) { 1 }", "field 'y' of the Int8x2 must be a number, not nil"},
    {"Struct {}", "has 0 fields"},
    {"Struct { a = Int8 }", "must be a list"},
    {"Struct { { 'a' } }", "the type of field 'a' must be a scalar, Vector or Struct type, not nil"},
    {"Struct { { 'a b', Int8 } }", "cannot name a field"},
    {"Struct { { 'a', Int8 }, { 'a', Int8 } }", "two fields named 'a'"},
    {"Struct { { 'a', Int8, 0 } }", "the length of field 'a' must be a whole number of at least 1"},
    {"Struct { { 'a', Image1D(Int8, 1) } }", "not Image1D(Int8,R)"},
    {"Struct { { 'a', Float64, 2^30 } }", "limit of 4 MiB"},
    {"local S = Int8 while true do S = Struct { { 'a', S }, { 'b', S } } end", "64 KiB for its declaration"},
    {"Struct { { 'tag', Int8 } } { tga = 1 }", "unknown key 'tga'"},
    {"input('x', Struct { { 'a', Int8 }, { 'b', Int8, 2 } }, 1, { a = 1 })",
     "field 'b' of the fill of 'x' must be a number, iota()"},
    {"input('x', Struct { { 'a', Int8 }, { 'b', Int8, 2 } }, 1, function() return { a = 1, b = { 1, 200 } } "
     "end)",
     "field 'b[1]' of element 0 of the fill of 'x' is 200"},
    {"input('x', Vector(Int8, 4), 1, Vector(Int8, 2)(1))", "must be of Int8x4, not of Int8x2"},
    {"input('x', Vector(Int8, 3), 2, bytes('abcdef'))", "2 elements of Int8x3 take 8"},
    {"Image2D(Float32, 3)", "must be 1, 2 or 4, not 3"},
    {"Image2D(Float64, 4)", "no image has channels of Float64"},
    {"Image2D(Float32, 4, { normalized = true })", "cannot be normalized"},
    {"Image2D(UInt8, 2, { order = 'BGRA' })", "'BGRA' is no order of 2 channels; use one of: RG, RA"},
    {"Image2D(UInt8, 4)(1)", "has no values of its own"},
    {"output('y', Image2D(UInt8, 4), 64)", "has 1 number, but an Image2D takes { width, height }"},
    {"output('y', Image2D(UInt8, 4), { 4, 0 })", "at least 1, not 0"},
    {"output('y', Image3D(UInt8, 4), { 2^40, 2^40, 2 })", "limit of 16 GiB"},
    {"sampler { address = 'clmap' }", "did you mean 'clamp'?"},
    {"sampler { address = 'repeat' }", "add normalized = true"},
    {"slice(output('y', Int8, 8), 4, 5)", "ends beyond the 8 elements of 'y'"},
    {"slice(output('y', Image1D(Int8, 1), 8), 0, 1)", "has no slices"},
    {"expect(slice(output('y', Int8, 8), 0, 1), 0)", "a slice is only an argument of a launch"},
    {"print(input('x', Int8, 0, 0)[0])", "which is empty"},
    {"launch(k, { range = 4, offset = { 1, 1 } })", "offset has 2 dimensions"},
    {"check { name = 'inner', case = print }", "inside a case"},
};

/* Makes every plan, fill and expectation. */
static gboolean use_everything(Bench *bench, GError **error) {
    if (!bench_try_load(bench, error))
        return FALSE;
    const GPtrArray *cases = suite_cases(bench->suite);
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(Plan) plan = suite_plan(bench->suite, ((const SuiteCase *)cases->pdata[i])->name, error);
        if (!plan)
            return FALSE;
        for (guint j = 0; j < plan->buffers->len; j++) {
            const Buffer *buffer = plan->buffers->pdata[j];
            if ((buffer->fill && !fill_contents(buffer->fill, error)) ||
                (buffer->expect && !oracle_expected(buffer->expect, error)))
                return FALSE;
        }
    }
    return TRUE;
}

static void assert_mistake(const char *file, const char *text, const char *location, const char *part) {
    g_autoptr(Bench) bench = bench_new();
    g_autoptr(GError) error = NULL;
    sandbox_write(bench->box, file, text);
    if (use_everything(bench, &error))
        g_error("no mistake found in\n%s", text);
    g_test_message("%s", error->message);
    assert_contains(error->message, part);
    g_autofree char *start = g_strconcat(file, location, NULL);
    g_assert_true(g_str_has_prefix(error->message, start));
    assert_lacks(error->message + strlen(start) - 1, ": bench/");
}

static void assert_case_mistake(const char *body, const char *location, const char *part) {
    g_autofree char *text = bench_wrap(body);
    assert_mistake("bench/a.lua", text, location, part);
}

static void test_top_level(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(AT_TOP_LEVEL); i++) {
        g_autofree char *text = g_strconcat("\n", AT_TOP_LEVEL[i][0], NULL);
        assert_mistake("bench/a.lua", text, ":2: ", AT_TOP_LEVEL[i][1]);
    }
}

static void test_in_case(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(IN_CASE); i++)
        assert_case_mistake(IN_CASE[i][0], ":2: ", IN_CASE[i][1]);
    assert_case_mistake("output('sum', Int8, 1) expect_fault('race', { buffer = 'sun' })",
                        ":1: ", "did you mean 'sum'? (in case c)");
    assert_case_mistake("pcall(launch, k, {})", ":1: ", "pcall() hid a mistake");
}

static void test_whole_file(void) {
    const char *file = "bench/a_name_that_is_longer_than_the_sixty_bytes_which_lua_keeps_of_one.lua";
    assert_mistake(file, "\nlocal a = 1 + {}", ":2: ", "arithmetic");
    assert_mistake(file, "\nlocal = 1", ":2: ", "expected");
    assert_mistake(file, "\x1bLuaT", ":1: ", "compiled Lua");
    assert_mistake(file, "\xff\xfe-", ":1: ", "UTF-16");
    assert_mistake(file, "local s = ('x'):rep(2^31 - 2)", ": ", "limit is 1024 MiB");
}

static void test_large_file(void) {
    g_autoptr(Bench) bench = bench_new();
    g_autoptr(GError) error = NULL;
    sandbox_expect(bench->box, 0, "mkdir bench && truncate -s 257M bench/a.lua");
    g_assert_false(bench_try_load(bench, &error));
    assert_contains(error->message, "larger than the limit of 256 MiB");
}

static void run_text(lua_State *L, void *text) {
    library_open(L);
    script_load(L, text, strlen(text), "slow.lua");
    lua_call(L, 0, 0);
}

static void assert_stopped(const char *text) {
    Script *script = script_new();
    g_autoptr(GError) error = NULL;
    Context context = {.location = "slow.lua", .seconds = 1};
    g_assert_false(script_run(script, context, run_text, (void *)text, &error));
    assert_contains(error->message, "time limit of 1 s");
    g_assert_true(script->passed_limit);
    g_assert_true(script_run(script, context, run_text, "return", NULL));
    script_free(script);
}

static void test_time_limit(void) {
    assert_stopped("local function spin() while true do end end while true do xpcall(spin, spin) end");
    assert_stopped("return pcall(function() while true do end end)");
}

static void test_time_limit_in_library(void) {
    if (g_test_subprocess())
        assert_stopped("string.find(('a'):rep(1e5), '.-.-.-.-b')");
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("slow.lua: the suite passed its time limit inside one call*");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mistakes/top-level", test_top_level);
    g_test_add_func("/mistakes/in-case", test_in_case);
    g_test_add_func("/mistakes/whole-file", test_whole_file);
    g_test_add_func("/limits/file", test_large_file);
    g_test_add_func("/limits/time", test_time_limit);
    g_test_add_func("/limits/time-in-library", test_time_limit_in_library);
    return g_test_run();
}
