/* The shipped suites: right kernels raise nothing, and each negative control shows exactly its fault. */

#include <string.h>

#include "support/sandbox.h"

static const char *const TYPES[] = {"Int32", "Int64", "UInt64", "Float32", "Float64"};

/* One `clgauge check` of all of bench/, shared by the tests. */
static Sandbox *whole;

static void check_bench(Sandbox *box, const char *options) {
    sandbox_expect(box, 0, "cp -r \"$SOURCE_DIR/bench\" \"$SOURCE_DIR/kernels\" .");
    sandbox_expect(box, 0, "clgauge check --device cpu --format json %s", options);
}

static const Sandbox *checked(void) {
    if (!whole) {
        whole = sandbox_new();
        check_bench(whole, "");
    }
    return whole;
}

static const json_t *faults_of(const Sandbox *box, const char *name) {
    const json_t *check = sandbox_check(box, name, NULL);
    g_assert_cmpstr(json_get_text(check, "status"), ==, "passed");
    return json_object_get(check, "faults");
}

static const json_t *find_fault(const Sandbox *box, const char *name, const char *kind, const char *buffer) {
    const json_t *faults = faults_of(box, name);
    for (size_t i = 0; i < json_array_size(faults); i++) {
        const json_t *fault = json_array_get(faults, i);
        if (g_strcmp0(json_get_text(fault, "kind"), kind) == 0 &&
            g_strcmp0(json_get_text(fault, "buffer"), buffer) == 0)
            return fault;
    }
    g_error("%s has no %s fault in %s", name, kind, buffer);
}

static void assert_fault(const char *name, const char *kind, const char *buffer, gint64 index, gint64 count) {
    const json_t *fault = find_fault(checked(), name, kind, buffer);
    g_assert_cmpint(json_get_integer(fault, "index"), ==, index);
    g_assert_cmpint(json_get_integer(fault, "count"), ==, count);
}

static void assert_clean(const char *name) {
    g_assert_cmpuint(json_array_size(faults_of(checked(), name)), ==, 0);
}

/* Some runtimes report no local memory, which the suite knows. */
static void assert_right_cases_clean(const Sandbox *box) {
    const json_t *checks = json_object_get(box->json, "checks");
    g_assert_cmpuint(json_array_size(checks), >, 0);
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        const char *name = json_get_text(check, "name");
        const char *status = json_get_text(check, "status");
        if (g_str_has_prefix(name, "local_memory/") && g_str_equal(status, "known"))
            continue;
        if (!g_str_equal(status, "passed"))
            g_error("%s: %s", name, status);
        if (!strstr(name, "/control/") && json_array_size(json_object_get(check, "faults")))
            g_error("%s has a fault", name);
    }
}

static void test_right_kernels(void) {
    assert_right_cases_clean(checked());
}

static void test_masked_index(void) {
    assert_clean("masked_index/padded/300x5000");
    assert_fault("masked_index/control/no mask", "out-of-bounds", "out", 1500000, 212);
    assert_fault("masked_index/control/padded stride", "out-of-bounds", "out", 1500160, 621000);
    assert_fault("masked_index/control/padded stride", "unwritten", "out", 300, 621000);
}

static void assert_square_clean(int side) {
    static const char *const FAMILIES[] = {"scan", "mask_positions", "extract"};
    for (size_t family = 0; family < G_N_ELEMENTS(FAMILIES); family++) {
        for (size_t type = 0; type < G_N_ELEMENTS(TYPES); type++) {
            g_autofree char *name = g_strdup_printf("%s/square/%s/%d", FAMILIES[family], TYPES[type], side);
            assert_clean(name);
        }
    }
}

static void test_scan_sizes(void) {
    static const int LARGE[] = {273, 280, 509, 512};
    for (int side = 2; side <= 264; side++)
        assert_square_clean(side);
    for (size_t i = 0; i < G_N_ELEMENTS(LARGE); i++)
        assert_square_clean(LARGE[i]);
}

static void test_scan_control(void) {
    assert_clean("scan/control/16-bit count/255");
    assert_fault("scan/control/16-bit count/256", "unwritten", "sums", 0, 4);
    assert_fault("scan/control/16-bit count/257", "unwritten", "sums", 513, 3);
    assert_fault("scan/control/16-bit count/258", "unwritten", "sums", 1028, 4);
    assert_clean("scan/by fours/256");
}

static void test_nonzero(void) {
    assert_clean("nonzero/example");
    assert_contains(
        json_get_text(find_fault(checked(), "nonzero/control/no barrier", "race", "coordinates"), "message"),
        "barrier");
    assert_fault("nonzero/control/no halo", "unwritten", "coordinates", 0, 8);
}

static gboolean runtime_reports_no_local_memory(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "clgauge devices");
    return g_regex_match_simple("PoCL [456]\\.0", box->out, 0, 0);
}

static void test_local_memory(void) {
    static const char *const NAMES[] = {"local_memory/static array", "local_memory/argument",
                                        "local_memory/both"};
    const char *status = runtime_reports_no_local_memory() ? "known" : "passed";
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        g_assert_cmpstr(json_get_text(sandbox_check(checked(), NAMES[i], NULL), "status"), ==, status);
}

static void test_profile_add(void) {
    assert_clean("profile_add/1000 groups of 1");
    assert_fault("profile_add/control/1000 groups of 64", "out-of-bounds", "out", 1000, 63000);
    assert_fault("profile_add/control/buffers of 1000 bytes", "out-of-bounds", "out", 250, 750);
}

/* Oclgrind runs the GPU's form of the two-pass kernels. */
static void test_deep(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    check_bench(box, "--deep --filter scan/layout/cooperative/2817 --filter extract/layout/cooperative/2817 "
                     "--filter 'nonzero/from mask/mixed/7x11x13' --filter masked_index/padded/257x3 "
                     "--filter local_memory/both --filter 'profile_add/1000 groups of 1'");
    assert_right_cases_clean(box);
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "checks")), ==, 6);
    assert_lacks(box->out, "Oclgrind:");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bench/right-kernels", test_right_kernels);
    g_test_add_func("/bench/masked-index", test_masked_index);
    g_test_add_func("/bench/scan/sizes", test_scan_sizes);
    g_test_add_func("/bench/scan/control", test_scan_control);
    g_test_add_func("/bench/nonzero", test_nonzero);
    g_test_add_func("/bench/local-memory", test_local_memory);
    g_test_add_func("/bench/profile-add", test_profile_add);
    g_test_add_func("/bench/deep", test_deep);
    int status = g_test_run();
    g_clear_pointer(&whole, sandbox_free);
    return status;
}
