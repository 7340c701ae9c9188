/* The layer, in the host program of tests/programs. */
#include <math.h>

#include "support/lies.h"

/* Each is a way to start the host. Without one of the two variables, the layer has only its other way in. */
static const char *const HOSTS[] = {
    "host",
    "host-dlopen",
    "env -u LD_PRELOAD host",
    "env -u OPENCL_LAYERS host",
    "env -u OPENCL_LAYERS host-dlopen",
};

/* NULL, with the test marked as skipped, where that way is closed. `$host` starts the host. */
static Sandbox *box_for(const char *host) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (strstr(host, "LD_PRELOAD") && !sandbox_lie(box, ""))
        return NULL;
    g_autofree char *path =
        g_strconcat(BINARY_DIR "/tests:", g_environ_getenv(box->environment, "PATH"), NULL);
    sandbox_setenv(box, "PATH", path);
    sandbox_setenv(box, "host", host);
    return g_steal_pointer(&box);
}

static void trace(Sandbox *box, const char *line) {
    sandbox_expect(box, 0, "clgauge run --budget 0.001 --format json -- sh -c '%s'", line);
}

static gint64 launches_of(const Sandbox *box, const char *row) {
    return json_get_integer(sandbox_row(box, row), "launches");
}

static double time_of(const Sandbox *box, const char *row) {
    return json_get_number(sandbox_row(box, row), "median_ns");
}

static double phase_of(const Sandbox *box, const char *row, const char *name) {
    const json_t *phases = json_object_get(sandbox_row(box, row), "phases");
    for (size_t i = 0; i < json_array_size(phases); i++)
        if (g_str_equal(json_get_text(json_array_get(phases, i), "name"), name))
            return json_get_number(json_array_get(phases, i), "median_ns");
    return NAN;
}

static void test_records(const void *host) {
    g_autoptr(Sandbox) box = box_for(host);
    if (!box)
        return;
    trace(box, "$host add:70 threads:500 sum:2070 spin:3 transfer:5 namesake");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "rows")), ==, 5);
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/add"), "note"), ==, "2070 launches");
    g_assert_cmpint(launches_of(box, "sh/add"), ==, 2070);
    g_assert_cmpint(launches_of(box, "sh/spin"), ==, 3);
    g_assert_cmpint(launches_of(box, "sh/time_to_load()"), ==, 1);
    /* Three million steps take more than a cycle each. */
    g_assert_cmpfloat(time_of(box, "sh/spin"), >, 3e5);
    g_assert_cmpfloat(time_of(box, "sh/spin") + time_of(box, "sh/time_to_load"), <, time_of(box, "sh"));
    g_assert_cmpfloat(phase_of(box, "sh/time_to_load", "builds"), <, time_of(box, "sh/time_to_load"));
    g_assert_cmpfloat_with_epsilon(
        phase_of(box, "sh", "kernels"),
        time_of(box, "sh/add") + time_of(box, "sh/spin") + time_of(box, "sh/time_to_load()"), 2);
    static const char *const PHASES[] = {"builds", "writes", "reads", "fills", "maps"};
    for (size_t i = 0; i < G_N_ELEMENTS(PHASES); i++)
        g_assert_cmpfloat(phase_of(box, "sh", PHASES[i]), >, 0);
    g_assert_true(isnan(phase_of(box, "sh", "copies")));
}

static void test_is_unseen(const void *host) {
    g_autoptr(Sandbox) box = box_for(host);
    if (!box)
        return;
    trace(box, "$host show sum:7 >watched");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/add"), "note"), ==, "7 launches");
    sandbox_expect(box, 0, "$host show");
    assert_contains(box->out, "profiling -7 0");
    g_autofree char *watched = sandbox_read(box, "watched");
    g_assert_cmpstr(watched, ==, box->out);
}

static void test_children(const void *host) {
    g_autoptr(Sandbox) box = box_for(host);
    if (!box)
        return;
    trace(box, "$host fork add:10 & $host add:100 fork; wait");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/add"), "note"), ==, "120 launches");
}

static void test_sudden_ends(void) {
    g_autoptr(Sandbox) box = box_for("host");
    trace(box,
          "host add:3 _exit:0; host poll:40 _exit:0; host add:500 signal:9; host add:6000 signal:11; true");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/add"), "note"), ==, "6543 launches");
}

static void test_unfinished(void) {
    g_autoptr(Sandbox) box = box_for("host");
    trace(box, "host held:100 add:200 _exit:0");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/add"), "note"), ==, "200 launches");
    g_assert_cmpstr(json_get_text(sandbox_row(box, "sh/spin"), "verdict"), ==, "skipped");
    assert_contains(json_get_text(sandbox_row(box, "sh/spin"), "note"), "did not wait");
}

static void test_devices(void) {
    g_autoptr(Sandbox) box = box_for("host");
    sandbox_setenv(box, "POCL_DEVICES", "pthread basic");
    sandbox_expect(box, 0, "clgauge run --budget 0.001 -- host devices:4");
    assert_contains(box->out, "(8 launches)");
    assert_contains(box->out, " + ");
    sandbox_expect(box, 0, "clgauge run --budget 0.001 -- host add");
    assert_lacks(box->out, " + ");
}

static void test_bad_stamps(void) {
    static const char *const LIES[] = {"stamps-unset", "stamps-zero", "stamps-backwards",
                                       "sometimes,stamps-zero"};
    g_autoptr(Sandbox) box = box_for("host");
    for (size_t i = 0; i < G_N_ELEMENTS(LIES) && sandbox_lie(box, LIES[i]); i++) {
        /* The liar must lie between the layer and the driver. */
        trace(box, "OPENCL_LAYERS=${OPENCL_LAYERS#*:}:${OPENCL_LAYERS%%:*} host spin:100");
        gint64 dropped = json_get_integer(sandbox_row(box, "sh/spin"), "dropped");
        gboolean always = !strstr(LIES[i], "sometimes");
        g_assert_cmpint(dropped, >, 0);
        g_assert_cmpint(dropped == 100, ==, always);
        g_assert_cmpint(isnan(time_of(box, "sh/spin")) != 0, ==, always);
        g_assert_cmpfloat(time_of(box, "sh/time_to_load"), <, time_of(box, "sh"));
    }
}

static gint64 peak_kib(Sandbox *box, int launches) {
    sandbox_expect(box, 0, "clgauge check -- sh -c 'host time-batches:%d >figures'", launches);
    g_autofree char *figures = sandbox_read(box, "figures");
    return g_ascii_strtoll(strchr(figures, ' '), NULL, 10);
}

static void test_memory(void) {
    g_autoptr(Sandbox) box = box_for("host");
    gint64 few_kib = peak_kib(box, 1000);
    /* An event that is kept takes hundreds of bytes. */
    g_assert_cmpint(peak_kib(box, 200000) - few_kib, <, 8192);
}

static void add_for_each_host(const char *name, GTestDataFunc test) {
    for (size_t i = 0; i < G_N_ELEMENTS(HOSTS); i++) {
        g_autofree char *path = g_strdelimit(g_strdup_printf("/layer/%s/%s", name, HOSTS[i]), " ", '_');
        g_test_add_data_func(path, HOSTS[i], test);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    add_for_each_host("records", test_records);
    add_for_each_host("is-unseen", test_is_unseen);
    add_for_each_host("children", test_children);
    g_test_add_func("/layer/sudden-ends", test_sudden_ends);
    g_test_add_func("/layer/unfinished", test_unfinished);
    g_test_add_func("/layer/devices", test_devices);
    g_test_add_func("/layer/bad-stamps", test_bad_stamps);
    g_test_add_func("/layer/memory", test_memory);
    return g_test_run();
}
