/* clgauge init, as a new user meets it. */
#include "support/sandbox.h"

static const char COPY[] =
    "kernel void copy(global int *y, global const int *x) { y[get_global_id(0)] = x[get_global_id(0)]; }\n";

static void test_starter(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "clgauge init");
    assert_contains(box->err, "clgauge init --workflow");
    sandbox_expect(box, 0, "test ! -e .github && cmp .luals/clgauge.lua \"$SOURCE_DIR/share/clgauge.lua\"");
    sandbox_expect(box, 0, "clgauge run --filter starter --budget 1 --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "starter/1048576"), "median_ns"), >, 0);
    sandbox_expect(box, 0, "clgauge init --workflow");
    g_autofree char *workflow = sandbox_read(box, ".github/workflows/benchmark.yml");
    assert_contains(workflow, "uses: OWNER/clgauge@REF");
}

static void test_overwrites_nothing(void) {
    static const char *const FILES[] = {"bench/copy.lua", "kernels/starter.cl", ".luarc.json",
                                        ".github/workflows/benchmark.yml"};
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "copy.cl", COPY);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        sandbox_write(box, FILES[i], "-- mine\n");
    sandbox_expect(box, 2, "clgauge init");
    sandbox_expect(box, 2, "clgauge init copy.cl");
    assert_contains(box->err, "bench/copy.lua exists");
    sandbox_expect(box, 0, "clgauge init copy.cl --workflow");
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *text = sandbox_read(box, FILES[i]);
        g_assert_cmpstr(text, ==, "-- mine\n");
    }
}

static void test_ordinary_kernels(void) {
    static const char *const GUESSES[] = {
        "output(\"output\", Vector(Float32, 4), n)",
        "local Point = Struct {\n  { \"x\", Float32 },",
        "inout(\"points\", Point, n,",
        "Settings { count = n, dt = 0.5 }",
        "output(\"partial\", Int32, n // 96)",
        "workgroup = { 8, 8 }",
        "inout(\"next\", Float32, n * n * n,",
        "input(\"rowPtr\", Int32, n + 1, iota())",
        "input(\"rgb\", UInt8, 3 * n,",
        "output(\"y\", Float32, n) -- guess: size\n    local x",
        "-- guess for all:",
        "n -- guess for step:",
        "inout(\"bins\", UInt32, 256, 0)",
        "input(\"data\", UInt8, n, random(",
        "input(\"image\", Image2D(Float32, 4), { n, n }, random(0, 1))",
        "output(\"labels\", Image2D(UInt32, 4), { n, n })",
        "sampler { address = \"clamp_to_edge\" }",
        "{ \"scale\", Float16 },\n  { \"bits\", UInt8, 32 // 2 },\n  { \"origin\", Point },",
        "{ \"grid\", Float32, 2 * (1 + 2) }",
        "guess for five: 8 items",
        "input(\"packed\", Vector(Float32, 4), n,",
        "input(\"plain\", Float32, n,",
        "0, -- guess for skip:",
        "0 -- guess for offsetd:",
        "workgroup = { 1, 8 }",
        "8, -- guess for blocksize:",
    };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "cp \"$SOURCE_DIR/tests/suites/ordinary.cl\" . && clgauge init ordinary.cl");
    assert_contains(box->err, "17 of 17 kernels got a case that passes");
    g_autofree char *suite = sandbox_read(box, "bench/ordinary.lua");
    for (size_t i = 0; i < G_N_ELEMENTS(GUESSES); i++)
        assert_contains(suite, GUESSES[i]);
    sandbox_expect(box, 0, "clgauge check --format json");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "checks")), ==, 34);
}

static void test_workgroup_of_a_helper(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0,
                   "cp \"$SOURCE_DIR/kernels/local_memory.cl\" k.cl && clgauge init k.cl && cat bench/k.lua");
    assert_contains(box->out, "workgroup = 10 ");
    assert_lacks(box->out, "workgroup = 64");
}

static void test_pasted_names(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "k.cl",
                  "#define FILL(T) kernel void fill_##T(global T *y) { y[get_global_id(0)] = 1; }\n"
                  "FILL(int)\n"
                  "size_t row(void) { return get_global_id(1); }\n");
    sandbox_expect(box, 0, "clgauge init k.cl && cat bench/k.lua");
    assert_contains(box->out, "kernel(path, \"fill_int\")");
    assert_contains(box->out, "range = n,");
}

static void test_names_of_built_ins(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "k.cl", "kernel void dot(global int *length) { length[get_global_id(0)] = 1; }\n");
    sandbox_expect(box, 0, "clgauge init k.cl && cat bench/k.lua");
    assert_contains(box->out, "kernel(path, \"dot\")");
    assert_contains(box->out, "output(\"length\"");
}

static void test_defines(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0,
                   "cp \"$SOURCE_DIR/kernels/saxpy.cl\" . && clgauge init saxpy.cl && cat bench/saxpy.lua");
    assert_contains(box->out, "T = \"float\", -- guess");
    sandbox_write(box, "op.cl",
                  "#ifndef SHIFT\n#error \"Define it (first)\"\n#endif\n"
                  "kernel void op(global T *y) { y[get_global_id(0)] = OP(1) << SHIFT; }\n");
    sandbox_expect(box, 0,
                   "clgauge init op.cl --define 'OP(a)=(a + y[get_global_id(0)])' && cat bench/op.lua");
    assert_contains(box->out, "T = \"int\", -- guess");
    sandbox_expect(box, 0, "clgauge check");
}

static void test_faults_are_not_hidden(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "before.cl",
                  "kernel void before(global int *y, global const int *x) {\n"
                  "    int i = get_global_id(0);\n    y[i] = x[i - 1];\n}\n");
    sandbox_expect(box, 1, "clgauge init before.cl");
    assert_contains(box->err, "no guess passed");
    assert_contains(box->err, "x[-1]");
    sandbox_expect(box, 1, "clgauge check");
}

static void test_nothing_to_launch(void) {
    static const char *const FILES[][2] = {
        {"int helper(void) { return 1; }\n", "has no kernel"},
        {"kernel void k(global int *y) { *y = ; }\n", "does not compile"},
        {"kernel void k(global int *y) { Пуда y; }\n", "does not compile"},
        {"const char *text = R\"(kernel void k() {})\";\n", "C++ string"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 2, "clgauge init k.cl");
    assert_contains(box->err, "\"k.cl\" is no file or folder");
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        sandbox_write(box, "k.cl", FILES[i][0]);
        sandbox_expect(box, 2, "clgauge init k.cl");
        assert_contains(box->err, FILES[i][1]);
    }
    sandbox_expect(box, 0, "test \"$(ls -A)\" = k.cl");
}

static void test_names_and_subfolders(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "my src/l'été \"1\".cl", COPY);
    sandbox_write(box, "other.cl", COPY);
    sandbox_commit(box, "Start");
    sandbox_expect(box, 0, "cd 'my src' && clgauge init l*.cl && clgauge init ../other.cl");
    sandbox_expect(
        box, 0,
        "test -f bench/l*t*.lua && clgauge compare --filter /4096 --fail-on fault --budget 1 --format json");
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "copy/4096"), "ratio"), >, 0);
    g_assert_cmpfloat(json_get_number(sandbox_row(box, "copy-2/4096"), "ratio"), >, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/init/starter", test_starter);
    g_test_add_func("/init/overwrites-nothing", test_overwrites_nothing);
    g_test_add_func("/init/ordinary-kernels", test_ordinary_kernels);
    g_test_add_func("/init/workgroup-of-a-helper", test_workgroup_of_a_helper);
    g_test_add_func("/init/names-of-built-ins", test_names_of_built_ins);
    g_test_add_func("/init/pasted-names", test_pasted_names);
    g_test_add_func("/init/defines", test_defines);
    g_test_add_func("/init/faults-are-not-hidden", test_faults_are_not_hidden);
    g_test_add_func("/init/nothing-to-launch", test_nothing_to_launch);
    g_test_add_func("/init/names-and-subfolders", test_names_and_subfolders);
    return g_test_run();
}
