/* Images, samplers, structs, slices and the other arguments, through every detector and through timing. */
#include "support/lies.h"
#include "support/outcomes.h"

enum { IMAGE_TWINS = 18, ARGUMENT_TWINS = 16 };

static const Outcome IMAGE_FAULTS[] = {
    {"skips_column/faulty", "failed", "unwritten y 20 20", "y[20] (x 5, y 0, channel 0)"},
    {"wrong_channel/faulty", "failed", "wrong-value y 110 1", "y[110] (x 3, y 2, channel 2)"},
    {"clobber/faulty", "failed", "input-modified x 48 48", "(x 0, y 1, channel 0): found 7"},
    {"last_wins/faulty", "failed", "race y 0 48", NULL},
    {"unset/faulty", "failed", "uninitialized x", NULL},
    {"no_mask/faulty", "failed", "out-of-bounds y 48 80",
     "writes 20 pixels outside y, first at (x 12, y 0), on line 37"},
    {"no_sampler/faulty", "failed", "out-of-bounds x -4 -", "reads 5 pixels outside x, first at (x -1, y 0)"},
    {"bare_sampler/faulty", "failed", "out-of-bounds x 48 -", "CLK_ADDRESS_NONE"},
    {"given_sampler/faulty", "failed", "out-of-bounds x 240 -", "first at (x 0, y 5)"},
    {"const_sampler/faulty", "failed", "out-of-bounds x -52 -", "reads 16 pixels"},
    {"second_input/faulty", "failed", "out-of-bounds b 48 -", NULL},
    {"wrong_function/faulty", "failed", "undefined x", "channels of Float32 take read_imagef"},
    {"line/faulty", "failed", "out-of-bounds y 36 4", "first at (x 9)"},
    {"buffer/faulty", "failed", "out-of-bounds y 36 4", "first at (x 9)"},
    {"lines/faulty", "failed", "out-of-bounds y 108 36", "first at (x 0, layer 3)"},
    {"bytes/faulty", "failed", "out-of-bounds x 108 -", "first at (x 0, y 3)"},
    {"planes/faulty", "failed", "out-of-bounds y 60 20", "first at (x 0, y 0, layer 3)"},
    {"volume/faulty", "failed", "out-of-bounds y 240 80", "first at (x 0, y 0, z 3)"},
};

/* A device without guard pages finds these too. */
static const Outcome ARGUMENT_FAULTS[] = {
    {"shift/faulty", "failed", "wrong-value y 2 5", "first y[2].at.y"},
    {"forgets_field/faulty", "failed", "unwritten y 0 20", "first y[0].n[2]"},
    {"overruns/faulty", "failed", "out-of-bounds y 10 6", NULL},
    {"small_field/faulty", "failed", "wrong-value y 0 20", "y[0].charge: found 0.002"},
    {"padding/faulty", "failed", "input-modified x 7 1", "x[7].n[1]: found -1"},
    {"slice_write/faulty", "failed", "out-of-bounds y 188 4", "outside the slice of 60 from 128 in y"},
    {"slice_read/faulty", "failed", "out-of-bounds x", NULL},
    {"svm_write/faulty", "failed", "out-of-bounds y 63 4", NULL},
    {"svm_read/faulty", "failed", "out-of-bounds x", NULL},
    {"pointers/faulty", "failed", "out-of-bounds x", NULL},
    {"optional/faulty", "failed", "crash", NULL},
    {"offset/faulty", "failed", "wrong-value y 43 8", NULL},
    {"empty/faulty", "failed", "out-of-bounds x", NULL},
};

static size_t count_faults(const Sandbox *box, const char *name) {
    return json_array_size(json_object_get(sandbox_check(box, name, NULL), "faults"));
}

static void test_images(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 1, "images", "");
    assert_outcomes(box, IMAGE_FAULTS);
    assert_all_clean(box, "/repaired", IMAGE_TWINS);
    assert_lacks(box->out, "bounds of images");
    /* Images of the same size and format are not blamed for each other. */
    g_assert_cmpuint(count_faults(box, "second_input/faulty"), ==, 1);
    g_assert_cmpuint(count_faults(box, "no_mask/faulty"), ==, 1);
}

static void test_other_arguments(void) {
    static const Outcome MORE[] = {
        {"unset_field/faulty", "failed", "uninitialized", "never set"},
        {"slice_read/faulty", "failed", "out-of-bounds x 188 -", NULL},
        {"slice_overlap/faulty", "failed", "out-of-bounds y 161 -", "the slice of 33 from 128"},
        {"svm_overlap/faulty", "failed", "out-of-bounds y 36 -", NULL},
        {"empty/faulty", "failed", "out-of-bounds x 0 -", "x has 0 elements"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 1, "arguments", "");
    assert_outcomes(box, ARGUMENT_FAULTS);
    assert_outcomes(box, MORE);
    assert_all_clean(box, "/repaired", ARGUMENT_TWINS);
}

static void test_on_gpu(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, "gpu"))
        return;
    check_suite(box, 1, "arguments", "");
    assert_outcomes(box, ARGUMENT_FAULTS);
    assert_all_clean(box, "/repaired", ARGUMENT_TWINS);
    check_suite(box, 1, "images", "--filter second_input");
    assert_outcome(box, &(Outcome){"second_input/faulty", "failed", "out-of-bounds b 48 -", NULL});
    assert_all_clean(box, "/repaired", 1);
}

static void test_misfits(void) {
    static const Outcome OUTCOMES[] = {
        {"layout/right", "passed", NULL, NULL},
        {"layout/half", "passed", NULL, NULL},
        {"layout/cast", "passed", NULL, NULL},
        {"layout/alignment", "failed", "launch",
         "misfits.lua:24): argument 1 (Item* x) has its field 'at' at byte 16, and the suite's Struct has it "
         "at byte 4"},
        {"layout/by_value", "failed", "launch", "field 'n' at byte 32"},
        {"layout/length", "failed", "launch", "has 6 bytes in its field 'n', and the suite's Struct has 4"},
        {"layout/class", "failed", "launch",
         "has floats in its field 'at', and the suite's Struct has Int32x3"},
        {"layout/name", "failed", "launch", "does: no member named 'final'"},
        {"layout/forgotten", "failed", "launch", "has a field at byte 38"},
        {"layout/short", "failed", "launch", "has 48 bytes, and the suite's Struct has 32"},
        {"layout/nested", "failed", "launch", "field 'items[0].last' at byte 54"},
        {"layout/packed", "failed", "launch", "field 'count' at byte 1,"},
        {"layout/no_struct", "failed", "launch", "is no struct"},
        {"vector/right", "passed", NULL, NULL},
        {"vector/integers", "failed", "launch", "another type than the Int32x4"},
        {"vector/short", "failed", "launch", "another type than the Float32x2"},
        {"image/kind", "failed", "launch", "takes an Image3D, and 'x' is an Image2D"},
        {"image/as_pointer", "failed", "launch", "takes a buffer, not an image"},
        {"image/format", "skipped", NULL, "lacks the format of 'x': an Image2D with sRGBA channels of Int32"},
        {"image/size", "skipped", NULL, "has a size of 16777216 in x"},
        {"image/typedef", "passed", NULL, NULL},
        {"image/null", "failed", "launch", "takes an image"},
        {"slice/alignment", "failed", "launch", "starts at byte 12 of 'x'"},
        {"slice/empty", "passed", NULL, NULL},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 1, "misfits", "");
    assert_outcomes(box, OUTCOMES);
}

/* With no expect(), the base's results are the reference. Each kind of memory is restored and rewritten
 * between samples, and the timed results are held to the checked ones. */
static void test_compare(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(
        box, "bench/k.cl",
        "typedef struct { uchar tag; float3 at; } Item;\n"
        "kernel void draw(write_only image2d_t y, read_only image2d_t x, sampler_t s) {\n"
        "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
        "    write_imagef(y, at, read_imagef(x, s, at + 1) * (float4)(1, 1, 0.5f, 1));\n"
        "}\n"
        "kernel void move(global Item *y, global int *none) { y[get_global_id(0)].at.z += 0.5f; }\n");
    sandbox_write(
        box, "bench/a.lua",
        "benchmark { name = 'image', case = function()\n"
        "  local type, size = Image2D(UInt8, 4, { normalized = true }), { 16, 8 }\n"
        "  local x, y = inout('x', type, size, 0), inout('y', type, size, 9)\n"
        "  write(x, 200)\n"
        "  launch(kernel('k.cl', 'draw'), { range = { 14, 8 }, offset = 2 }, y, x, sampler { address = "
        "'clamp' })\n"
        "end }\n"
        "local Item = Struct { { 'tag', UInt8 }, { 'at', Vector(Float32, 3) } }\n"
        "benchmark { name = 'items', axes = { { type = { Item, SVM(Item) } } }, case = function(p)\n"
        "  local y = inout('y', p.type, 64, random(0, 9))\n"
        "  launch(kernel('k.cl', 'move'), { range = 32 }, slice(y, 16, 32), null)\n"
        "  launch(kernel('k.cl', 'move'), { range = 0 }, y, output('empty', Int32, 0))\n"
        "end }\n");
    sandbox_commit(box, "base");
    sandbox_expect(box, 0, "clgauge run --filter / --filter image --budget 0.3 --format json");
    static const char *const ROWS[] = {"image", "items/Struct{tag,at}", "items/SVM(Struct{tag,at})"};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++)
        g_assert_cmpfloat(json_get_number(sandbox_row(box, ROWS[i]), "median_ns"), >, 0);
    static const char COMPARE[] =
        "clgauge compare HEAD . --filter items --filter image --budget 0.3 --fail-on fault --format json";
    sandbox_expect(box, 0, "sed -i 's/+= 0.5f/-= -0.5f/' bench/k.cl && %s", COMPARE);
    sandbox_expect(box, 1, "sed -i 's/0.5f/0.25f/' bench/k.cl && %s", COMPARE);
    static const Outcome CHANGED[] = {
        {"image", "failed", "wrong-value y 10 91", "(x 2, y 0, channel 2): found 50, the base has 100"},
        {"items/Struct{tag,at}", "failed", "wrong-value y 16 32", "y[16].at.z"},
        {"items/SVM(Struct{tag,at})", "failed", "wrong-value y 16 32", "y[16].at.z"},
    };
    assert_outcomes(box, CHANGED);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arguments/images", test_images);
    g_test_add_func("/arguments/others", test_other_arguments);
    g_test_add_func("/arguments/on-gpu", test_on_gpu);
    g_test_add_func("/arguments/misfits", test_misfits);
    g_test_add_func("/arguments/compare", test_compare);
    return g_test_run();
}
