/* The rows time_to_load and time_to_load/cold, and their phases. */
#include "report/cell.h"
#include "support/tracked.h"

static void assert_phases(const json_t *row, const char *expected) {
    const json_t *phases = json_object_get(row, "phases");
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(phases); i++) {
        append_item(names, ", ", "%s", json_get_text(json_array_get(phases, i), "name"));
        g_assert_cmpfloat(json_get_number(json_array_get(phases, i), "median_ns"), >, 0);
        g_assert_cmpfloat(json_get_number(json_array_get(phases, i), "median_ns"), <,
                          json_get_number(row, "median_ns"));
    }
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_cold(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    g_autofree char *cache = sandbox_path(box, "cache");
    sandbox_setenv(box, "POCL_CACHE_DIR", cache);
    sandbox_write(box, "cache/mine", "kept");
    sandbox_expect(box, 0, "clgauge run --filter time_to_load --budget 0.1 --format json");
    assert_phases(sandbox_row(box, "time_to_load"), "start, platform, context, build kernels/spin.cl");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "rows")), ==, 1);
    sandbox_expect(box, 0, "find cache -name mine -o -name '*.bc' -o -name '*.so' | sort > before");
    sandbox_expect(box, 0, "clgauge run --cold --filter cold --budget 0.1 --format json");
    assert_phases(sandbox_row(box, "time_to_load/cold"),
                  "start, platform, context, build kernels/spin.cl, first launches");
    /* A launch compiles a kernel into a library, and none has come to the user's cache. */
    sandbox_expect(
        box, 0,
        "grep -q bc$ before && find cache -name mine -o -name '*.bc' -o -name '*.so' | sort | cmp - before");
    sandbox_expect(box, 2, "clgauge run --filter cold");
}

/* The filter keeps the faulty case from being reported, and must not let it run on plain buffers. */
static void test_cold_avoids_faults(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "bench/far.lua",
                  "benchmark { name = 'far', axes = { { stride = { 1 << 30, 1 } } }, case = function(p)\n"
                  "  local k = kernel({ source = 'kernel void k(global int *y, long stride) {' ..\n"
                  "    ' y[get_global_id(0) * stride] = 1; }' }, 'k')\n"
                  "  launch(k, { range = 64 }, output('y', Int32, 64), p.stride)\n"
                  "end }\n");
    sandbox_expect(box, 0, "clgauge run --cold --filter cold --budget 0.1 --format json");
    const json_t *phases = json_object_get(sandbox_row(box, "time_to_load/cold"), "phases");
    g_assert_cmpstr(json_get_text(json_array_get(phases, json_array_size(phases) - 1), "name"), ==,
                    "first launches");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "checks")), ==, 0);
}

static void test_names_the_program(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(
        box, 0,
        "cp kernels/spin.cl kernels/other.cl && echo // >> kernels/other.cl && "
        "sed \"s/spin.cl/other.cl/; s/name = 'spin'/name = 'other'/\" bench/spin.lua > bench/other.lua");
    commit_tagged(box, "base");
    /* A warm cache does not save preprocessing. */
    sandbox_expect(box, 0,
                   "{ echo '#define S0 1'; for i in $(seq 20); do echo \"#define S$i (S$((i - 1)) + S$((i - "
                   "1)))\"; done; "
                   "echo '#if S20'; echo '#endif'; } >> kernels/other.cl");
    commit_tagged(box, "head");
    sandbox_expect(box, 0, "clgauge track --filter time_to_load --format json");
    g_assert_cmpfloat(tracked_index(box, "time_to_load", 1), >, 1.5);
    sandbox_expect(box, 0, "sqlite3 results/clgauge.db \"SELECT note FROM tracked WHERE kind = 'paired'\"");
    g_assert_cmpstr(box->out, ==, "most of all in build kernels/other.cl\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/time-to-load/cold", test_cold);
    g_test_add_func("/time-to-load/cold-avoids-faults", test_cold_avoids_faults);
    g_test_add_func("/time-to-load/names-the-program", test_names_the_program);
    return g_test_run();
}
