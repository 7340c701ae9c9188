/* The command line: help, lists, and what bad input is told. */
#include "cli/command.h"
#include "support/project.h"

static void test_help(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    for (const Command *command = COMMANDS; command->name; command++) {
        sandbox_expect(box, 0, "clgauge --help");
        assert_contains(box->out, command->summary);
        sandbox_expect(box, 0, "clgauge %s --help", command->name);
        assert_contains(box->out, command->example);
    }
}

static void test_devices(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0, "clgauge devices");
    assert_contains(box->out, "Portable Computing Language");
    sandbox_expect(
        box, 0, "clgauge devices --format json | jq -e '.devices[0] | .index == 0 and .max_workgroup >= 1'");
}

static void test_saxpy_rows(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GString) names = g_string_new(NULL);
    static const int SIZES[] = {64, 256, 512, 1024, 2048, 4096, 16384, 32768, 65536, 262144, 1048576};
    for (size_t i = 0; i < 4 * G_N_ELEMENTS(SIZES); i++)
        g_string_append_printf(names, "saxpy/%s/Float%d/%d\n",
                               i < 22 ? "default" : "static workgroup=(1024,)", i / 11 % 2 ? 64 : 32,
                               SIZES[i % 11]);
    g_string_append(names, "time_to_load\n");
    sandbox_expect(box, 0,
                   "cd \"$SOURCE_DIR\" && OCL_ICD_VENDORS=/nowhere clgauge list --suite bench/saxpy.lua");
    g_assert_cmpstr(box->out, ==, names->str);
}

static void test_filters(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0,
                   "sed -i 's/1000, 4000/100, 1000, 4000/' bench/spin.lua && clgauge list --filter spin/100");
    g_assert_cmpstr(box->out, ==, "spin/100\n");
    sandbox_expect(box, 0, "clgauge list --filter /100 --filter load");
    g_assert_cmpstr(box->out, ==, "spin/100\nspin/1000\ntime_to_load\n");
}

static void test_list_tries_one_case(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 0,
                   "mkdir bench && echo 'check { name = \"a\", axes = { { n = { 1, 2 } } },"
                   " case = function(p) assert(p.n == 1, \"planned\") end }' >bench/a.lua && clgauge list");
    g_assert_cmpstr(box->out, ==, "a/1\na/2\n");
    sandbox_expect(box, 2, "clgauge list --axis n=2,1");
    g_assert_nonnull(strstr(box->err, "planned"));
}

static void test_idle_options(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "clgauge list --filter load --db x.db --device cpu --budget=1 && test ! -e x.db");
    g_assert_cmpstr(box->out, ==, "time_to_load\n");
    assert_contains(box->err, "clgauge list: --db has no effect");
    sandbox_expect(box, 0, "clgauge list --help");
    assert_lacks(box->out, "--db");
}

static void test_bad_input(void) {
    static const char *const CASES[][2] = {
        {"clgauge", "no command given"},
        {"clgauge comprae", "did you mean compare?"},
        {"clgauge compare --treshold 1", "did you mean --threshold?"},
        {"clgauge list --fail-on=never", "list has no option --fail-on"},
        {"clgauge list --budget soon", "--budget takes a number"},
        {"clgauge --db x.db run", "options follow the command"},
        {"clgauge run --format jsno", "did you mean json?"},
        {"clgauge compare --threshold 1,5", "with a decimal point"},
        {"clgauge compare --threshold nan", "--threshold takes a number"},
        {"clgauge run --budget -1", "--budget takes a number"},
        {"clgauge run --budget", "--budget"},
        {"clgauge run --shard 3/2", "--shard takes I/N"},
        {"clgauge compare --base-env K", "NAME=VALUE"},
        {"clgauge compare a b c", "too many arguments"},
        {"clgauge compare nowhere", "nowhere"},
        {"clgauge run --suite nowhere", "no suite at \"nowhere\""},
        {"clgauge run --filter nowhere", "matches no benchmark"},
        {"clgauge run --device nowhere", "no device matches \"nowhere\""},
        {"OCL_ICD_VENDORS=/nowhere clgauge run", "pocl-opencl-icd"},
        {"OCL_ICD_VENDORS=/nowhere clgauge devices", "no OpenCL device"},
        {"clgauge run --output kernels", "it is a folder"},
        {"clgauge run --db kernels/work.h", "kernels/work.h"},
        {"clgauge report seven", "no run's id"},
        {"clgauge report 7", "7"},
        {"clgauge report > /dev/full", "No space left"},
        {"clgauge report --output /dev/full", "No space left"},
        {"echo 'benchmark { nmae = 1 }' > bench/z.lua; clgauge compare", "bench/z.lua:1"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_commit(box, "first");
    sandbox_expect(
        box, 0,
        "clgauge run --filter spin/1000 >/dev/null && cksum results/clgauge.db kernels/work.h > sums");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        sandbox_expect(box, 2, "%s", CASES[i][0]);
        assert_contains(box->err, CASES[i][1]);
        g_assert_cmpstr(box->out, ==, "");
    }
    sandbox_expect(box, 0, "cksum results/clgauge.db kernels/work.h | cmp - sums");
}

static void test_terminal(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    sandbox_expect(box, 0, "TERM=xterm script -qec 'clgauge run --filter spin/1000' /dev/null");
    assert_contains(box->out, "% checking");
    assert_contains(box->out, "\033[0m");
    sandbox_expect(box, 0, "TERM=xterm clgauge run --filter spin/1000");
    assert_lacks(box->out, "\033");
    g_assert_cmpstr(box->err, ==, "");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cli/help", test_help);
    g_test_add_func("/cli/devices", test_devices);
    g_test_add_func("/cli/saxpy-rows", test_saxpy_rows);
    g_test_add_func("/cli/filters", test_filters);
    g_test_add_func("/cli/list-tries-one-case", test_list_tries_one_case);
    g_test_add_func("/cli/idle-options", test_idle_options);
    g_test_add_func("/cli/bad-input", test_bad_input);
    g_test_add_func("/cli/terminal", test_terminal);
    return g_test_run();
}
