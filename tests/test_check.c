/* Every detector on faulty kernels, their repaired twins, and right but awkward ones. */
#include <signal.h>

#include "support/outcomes.h"

enum { NATIVE_TWINS = 32, AWKWARD_CASES = 40, SHAPES = 40 };

static void test_native_faults(void) {
    static const Outcome FAULTS[] = {
        {"no_mask/faulty", "failed", "out-of-bounds y 1000 24",
         "the launch has 1024 work-items; y has 1000 elements"},
        {"no_mask_large/faulty", "failed", "out-of-bounds y 1500000 1060000", "y[1500000] = 1500000"},
        {"write_before/faulty", "failed", "out-of-bounds y -1 1", "an index below 0"},
        {"write_after/faulty", "failed", "out-of-bounds y 64 1",
         "writes 1 element outside y, first y[64] = 7"},
        {"write_far/faulty", "failed", "out-of-bounds y 268435456 1", NULL},
        {"write_wrapped/faulty", "failed", "out-of-bounds y 4294967295 1", "an unsigned index"},
        {"read_before/faulty", "failed", "out-of-bounds x -1 -", "reads outside x"},
        {"read_after/faulty", "failed", "out-of-bounds x 64 -", "reads outside x"},
        {"read_far/faulty", "failed", "out-of-bounds x 268435456 -", NULL},
        {"read_wrapped/faulty", "failed", "out-of-bounds x 4294967295 -", NULL},
        {"add_past_end/faulty", "failed", "out-of-bounds y 10 1", NULL},
        {"dead_load/faulty", "failed", "out-of-bounds x 10 -", "the launch has 16 work-items; x has 10"},
        {"two_rows/faulty", "failed", "out-of-bounds y 1032 8", NULL},
        {"two_rows/faulty", "failed", "out-of-bounds x", "reads outside x"},
        {"vector_tail/faulty", "failed", "out-of-bounds y 13 3", NULL},
        {"runaway/faulty", "failed", "out-of-bounds y 4096", "runs on and on"},
        {"stops_short/faulty", "failed", "unwritten y 253 3", "expected to be 253"},
        {"skips_some/faulty", "failed", "unwritten y 4 10", "last y[94]"},
        {"never_passed/faulty", "failed", "unwritten y 0 64", "no launch is given this buffer"},
        {"off_by_one/faulty", "failed", "wrong-value y 7 5",
         "found 4611686018427387912, expected 4611686018427387911"},
        {"wrong_scratch/faulty", "failed", "wrong-value work 7 5", NULL},
        {"rejected/faulty", "failed", "wrong-value y - -", "a gap"},
        {"clobber/faulty", "failed", "input-modified x 5 2", "launch 2 of 3 (clobber"},
        {"clobber_then_write/faulty", "failed", "input-modified x 5 2", "found -1, it was 5"},
        {"accumulate/faulty", "failed", "uninitialized y 0 64", "read before it is written"},
        {"least/faulty", "failed", "uninitialized y 0 64", NULL},
        {"stale_scratch/faulty", "failed", "uninitialized work", "first y[63]"},
        {"uncleared_total/faulty", "failed", "uninitialized total 0 1", "inout()"},
        {"mirror/faulty", "failed", "race y", "the case's first fault"},
        {"neighbour/faulty", "failed", "race y", "the case's first fault"},
        {"neighbour_large/faulty", "failed", "race y", NULL},
        {"chain/faulty", "failed", "race y", NULL},
        {"wild/faulty", "failed", "crash", "while running the launch of wild"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 1, "faults", "");
    assert_outcomes(box, FAULTS);
    assert_all_clean(box, "/repaired", NATIVE_TWINS);
}

static void test_awkward(void) {
    static const Outcome NOTES[] = {
        {"histogram", "passed", NULL, "work-item order: atomics"},
        {"last_group", "passed", NULL, "races between groups"},
        {"compact", "passed", NULL, "work-item order: atomics"},
        {"own_id_macro", "passed", NULL, "work-item order: the source has macros"},
        {"chaotic", "passed", NULL, "values of y: it has no expect or verify"},
    };
    /* These share a file with atomics, or are built in ways that the reversed build must survive. */
    static const char *const REVERSED[] = {"chatty", "strided", "CL1.1", "own_builtin_macros",
                                           "warnings_are_errors"};
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 0, "awkward", "--deep");
    assert_all_clean(box, "", AWKWARD_CASES);
    assert_outcomes(box, NOTES);
    assert_lacks(box->out, "does not compile");
    for (size_t i = 0; i < G_N_ELEMENTS(REVERSED); i++) {
        g_auto(GStrv) notes = json_get_strv(sandbox_check(box, REVERSED[i], NULL), "not_run");
        for (char **note = notes; *note; note++)
            assert_lacks(*note, "work-item order");
    }
    check_suite(box, 0, "large", "");
    assert_all_clean(box, "", 2);
}

static void test_random_shapes(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    check_suite(box, 0, "shapes", "");
    assert_all_clean(box, "/right", SHAPES);
    assert_contains(box->out, "\"out-of-bounds\"");
    assert_contains(box->out, "\"unwritten\"");
    assert_lacks(box->out, "\"skipped\"");
}

static void test_edge_kernels(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/k.cl",
                  "kernel void far(global int *y, uint d) { y[get_global_id(0)] = get_local_id(d); }\n"
                  "kernel void negate(global float *x) { x[3] = -x[3]; }\n"
                  "#define CAT(a, b) a##b\n"
                  "kernel void count(global int *y) { atomic_inc(y); }\n"
                  "kernel void last(global int *y) { *y = (CAT(u, int))get_global_id(0); }\n");
    sandbox_write(box, "bench/a.lua",
                  "local function case(name, range, arguments)\n"
                  "  check { name = name, case = function()\n"
                  "    launch(kernel('k.cl', name), { range = range, workgroup = range }, arguments())\n"
                  "  end }\n"
                  "end\n"
                  "case('far', 4, function() return output('y', Int32, 4), 3 end)\n"
                  "case('negate', 1, function() return input('x', Float32, 4, 0) end)\n"
                  "case('last', 4, function() return output('y', Int32, 1) end)\n");
    static const Outcome OUTCOMES[] = {
        {"far", "passed", NULL, NULL},
        {"negate", "failed", "input-modified x 3 1", "found -0"},
        {"last", "failed", "race y 0 1", "both write y[0]"},
    };
    sandbox_expect(box, 1, "clgauge check --format json");
    assert_outcomes(box, OUTCOMES);
}

/* Without globals as roots, a worker seems to leak. */
static void test_worker_leaks_are_noticed(void) {
#ifdef __SANITIZE_ADDRESS__
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 128 + SIGABRT,
                   "clgauge init && clgauge compare . . --head-env LSAN_OPTIONS=use_globals=0 --budget 0.1");
    assert_contains(box->err, "LeakSanitizer");
#else
    g_test_skip("it takes a build with CLGAUGE_SANITIZE");
#endif
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/native-faults", test_native_faults);
    g_test_add_func("/check/awkward", test_awkward);
    g_test_add_func("/check/random-shapes", test_random_shapes);
    g_test_add_func("/check/edge-kernels", test_edge_kernels);
    g_test_add_func("/check/worker-leaks-are-noticed", test_worker_leaks_are_noticed);
    return g_test_run();
}
