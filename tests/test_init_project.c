/* clgauge init on many files, of which some cannot be compiled or run. */
#include <string.h>

#include "support/outcomes.h"

#define FILL(name, value) "kernel void " name "(global float *y) { y[get_global_id(0)] = " value "; }\n"

static void test_folders(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "src/a/k.cl", "#include \"../../extra.txt\"\n" FILL("fill", "1"));
    sandbox_write(box, "src/b c/k.cl", FILL("fill", "2"));
    sandbox_write(box, "src/helpers.cl", "int one(void) { return 1; }\n");
    sandbox_write(box, "src/.old/k.cl", FILL("hidden", "1"));
    sandbox_write(box, "src/notes.txt", FILL("note", "1"));
    sandbox_write(box, "extra.txt", FILL("named", "1"));
    sandbox_expect(box, 0, "ln -s .. src/loop && clgauge init src extra.txt src/a/k.cl && ls bench");
    g_assert_cmpstr(box->out, ==, "a-k.lua\nb c-k.lua\nextra.lua\n");
    assert_contains(box->err, "3 of 3 kernels got a case that passes");
    assert_contains(box->err, "1 file: it has no kernel (src/helpers.cl)");

    sandbox_write(box, "src/new.cl", FILL("fill", "3"));
    sandbox_expect(box, 0, "echo '-- mine' >> bench/a-k.lua && clgauge init src && tail -n 1 bench/a-k.lua");
    g_assert_cmpstr(box->out, ==, "-- mine\n");
    assert_contains(box->err, "2 files: its suite exists");
    sandbox_expect(box, 0, "clgauge check --format json");
    assert_all_clean(box, "/4096", 4);
    assert_outcome(box, &(Outcome){"fill-3/4096", "passed", NULL, NULL});
}

/* The paths are the user's, from a folder that is neither the root nor the kernel's. */
static void test_options_and_prelude(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "my headers/two.h", "#define TWO 2\n");
    sandbox_write(box, "src/gpu/types.cl", "\xef\xbb\xbfR\"(\r\ntypedef short number;\r\n)\"\r\n");
    sandbox_write(box, "src/gpu/k.cl",
                  "// C++ includes this.\nR\"(\n#include <two.h>\n"
                  "kernel void k(global number *y) { y[get_global_id(0)] = TWO * factor; }\n)\"\n");
    sandbox_commit(box, "Start");
    sandbox_expect(box, 2, "cd src && clgauge init gpu/k.cl");
    assert_contains(box->err, "--options \"-I FOLDER\"");
    sandbox_expect(box, 2, "cd src && clgauge init gpu --prelude types.cl");
    assert_contains(box->err, "the prelude \"types.cl\" is no file");
    sandbox_expect(
        box, 0,
        "cd src && clgauge init gpu --prelude gpu/types.cl --options \"-I '../my headers' -Dfactor=3\" "
        "&& cat ../bench/*");
    assert_contains(box->out, "local path = { \"../src/gpu/types.cl\", \"../src/gpu/k.cl\" }");
    assert_contains(box->out, "output(\"y\", Int16, n)");
    assert_lacks(box->out, "defines");
    sandbox_write(box, "my headers/two.h", "#define TWO 3\n");
    sandbox_expect(box, 1, "clgauge compare --filter k/4096 --budget 0.5 --format json");
    assert_outcome(box, &(Outcome){"k/4096", "failed", "wrong-value y", "found 9, the base has 6"});
}

static void test_bad_kernels_among_good(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "cp \"$SOURCE_DIR/tests/suites/mixed.cl\" k.cl");
    sandbox_write(box, "broken.cl", "#error not for this device\n" FILL("lost", "1"));
    sandbox_expect(box, 1, "clgauge init .; status=$?; cat bench/*; exit $status");
    assert_contains(box->err, "2 of 9 kernels got a case that passes");
    assert_contains(box->err, "4 kernels: it does not compile (lost, ");
    assert_contains(box->err, "1 kernel: an output is mostly NaN or infinite (not_a_number)");
    assert_contains(box->err, "1 kernel: an output stays unwritten (idle)");
    assert_contains(box->err, "1 kernel: the fault out-of-bounds (wild)");
    assert_contains(box->out, "MAKE(float) is left out");
    assert_contains(box->out, "calls_helper is left out: k.cl does not compile");
    assert_lacks(box->out, "defines");
    sandbox_expect(box, 0, "clgauge check --filter good --filter idle --filter not_a --format json");
    assert_all_clean(box, "/4096", 3);
    assert_contains(box->out, "it has no expect or verify, and no launch changes it");
    assert_contains(box->out, "and most of what is written is NaN or infinite");
}

static void test_device_lacks_half(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "clgauge devices --format json");
    if (strstr(box->out, "cl_khr_fp16")) {
        g_test_skip("a device here has half arithmetic");
        return;
    }
    sandbox_write(
        box, "k.cl",
        FILL("good", "1") "kernel void halves(global float4 *y) {\n  half4 h = 1; *y = convert_float4(h); }\n"
                          "kernel void array(global float *y) { local half h[4]; *y = vload_half(0, h); }\n");
    sandbox_expect(box, 1, "clgauge init k.cl; status=$?; cat bench/*; exit $status");
    assert_contains(box->err, "2 kernels: the device lacks cl_khr_fp16 (halves, array)");
    assert_contains(box->out, "halves is left out: the device lacks cl_khr_fp16, which k.cl:3 needs");
    assert_lacks(box->out, "defines");
    assert_lacks(box->err, "--define");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/init/folders", test_folders);
    g_test_add_func("/init/options-and-prelude", test_options_and_prelude);
    g_test_add_func("/init/bad-kernels-among-good", test_bad_kernels_among_good);
    g_test_add_func("/init/device-lacks-half", test_device_lacks_half);
    return g_test_run();
}
