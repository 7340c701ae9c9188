/* command{}, programs after "--", and sides that differ in their settings. */
#include "support/lies.h"
#include "support/project.h"

#define HOST BINARY_DIR "/tests/host"
#define QUICKLY " --budget 0.001 --format json"

/* A project whose build makes the program `app` from the host's steps in the file `steps`. */
static Sandbox *box_with_app(const char *steps) {
    Sandbox *box = sandbox_new();
    sandbox_setenv(box, "HOST", HOST);
    sandbox_write(box, "steps", steps);
    sandbox_write(box, ".gitignore", "app\nbuilds\n");
    sandbox_write(box, "make-app",
                  "echo >>builds; echo \"exec \\\"\\$HOST\\\" $(cat steps) \\\"\\$@\\\"\" >app\n");
    sandbox_write(box, "bench/app.lua",
                  "command { name = 'app', build = 'sh make-app', run = { 'sh', 'app' } }");
    return box;
}

static char *row_names(const Sandbox *box) {
    GString *names = g_string_new(NULL);
    const json_t *rows = json_object_get(box->json, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_string_append_printf(names, "%s%s", i ? " " : "", json_get_text(json_array_get(rows, i), "name"));
    return g_string_free(names, FALSE);
}

static void assert_rows(const Sandbox *box, const char *expected) {
    g_autofree char *names = row_names(box);
    g_assert_cmpstr(names, ==, expected);
}

static void assert_fault(const Sandbox *box, const char *name, const char *kind, const char *part) {
    const json_t *fault = json_array_get(json_object_get(sandbox_check(box, name, "head"), "faults"), 0);
    g_assert_cmpstr(json_get_text(fault, "kind"), ==, kind);
    assert_contains(json_get_text(fault, "message"), part);
    assert_verdict(box, name, "failed");
}

static void assert_file(const Sandbox *box, const char *path, const char *expected) {
    g_autofree char *text = sandbox_read(box, path);
    g_assert_cmpstr(text, ==, expected);
}

static void test_revisions(void) {
    g_autoptr(Sandbox) box = box_with_app("add:2 namesake");
    sandbox_commit(box, "first");
    sandbox_write(box, "steps", "add:5 spin");
    sandbox_expect(box, 0, "clgauge compare" QUICKLY);
    assert_verdict(box, "app/spin", "added");
    assert_verdict(box, "app/time_to_load()", "removed");
    const json_t *row = sandbox_row(box, "app/add");
    assert_contains(json_get_text(row, "note"), "launches changed from 2 to 5");
    g_assert_cmpint(json_get_integer(json_object_get(row, "base"), "launches"), ==, 2);
    g_assert_cmpfloat(json_get_number(row, "threshold_pct"), ==, 5);
    assert_file(box, "builds", "\n");
    sandbox_expect(box, 0, "sqlite3 results/clgauge.db 'SELECT table_rows FROM runs'");
    g_assert_cmpstr(box->out, ==, "5\n");
    sandbox_expect(box, 0,
                   "clgauge compare --build 'sh make-app' --filter sh/add" QUICKLY " -- sh app add:10");
    assert_contains(json_get_text(sandbox_row(box, "sh/add"), "note"), "from 12 to 15");
    sandbox_expect(box, 0,
                   "clgauge compare --build \"sh make-app; sed -i '1i #!/bin/sh' app; chmod +x app\"" QUICKLY
                   " -- \"$PWD/app\"");
    assert_contains(json_get_text(sandbox_row(box, "app/add"), "note"), "from 2 to 5");
}

static void test_base_predates(void) {
    g_autoptr(Sandbox) box = box_with_app("add");
    sandbox_expect(box, 0, "mkdir old && clgauge compare ./old ." QUICKLY);
    assert_verdict(box, "app", "added");
    assert_verdict(box, "app/add", "added");
}

static void test_program_is_not_committed(void) {
    g_autoptr(Sandbox) box = box_with_app("add");
    sandbox_commit(box, "first");
    sandbox_expect(box, 2, "cp \"$HOST\" app && clgauge compare main -- ./app add");
    assert_contains(box->err, "base (main)");
    assert_contains(box->err, "--build");
    sandbox_expect(box, 2, "clgauge compare main --build 'ls app' -- ./app add");
    assert_contains(box->err, "base (main): the build (ls app) ended with exit status 2:\nls: ");
    sandbox_expect(box, 2, "clgauge compare . main -- ./app add");
    assert_contains(box->err, "head (main)");
    sandbox_expect(box, 1, "mkdir new && clgauge compare . ./new" QUICKLY " -- ./app add");
    assert_fault(box, "app", "launch", "./app");
}

static void test_axes(void) {
    g_autoptr(Sandbox) box = box_with_app("");
    sandbox_write(box, "bench/app.lua",
                  "command { name = 'app', axes = { { n = { 2^2, 6 } } }, build = 'sh make-app',\n"
                  "  run = function(p) return { 'sh', 'app', 'add:' .. p.n } end }\n"
                  "command { name = 'words', run = { 'sh', '-c', 'echo \"$@\" >words; $HOST add', '', 2^4, "
                  "0.5, Int8, '$x' } }");
    sandbox_expect(box, 0, "clgauge list");
    g_assert_cmpstr(box->out, ==,
                    "app/4\napp/4/time_to_load\napp/6\napp/6/time_to_load\nwords\nwords/time_to_load\n");
    sandbox_expect(box, 1, "test -e builds");
    sandbox_expect(box, 0, "clgauge run" QUICKLY);
    g_assert_cmpint(json_get_integer(sandbox_row(box, "app/4/add"), "launches"), ==, 4);
    g_assert_cmpint(json_get_integer(sandbox_row(box, "app/6/add"), "launches"), ==, 6);
    assert_file(box, "builds", "\n");
    assert_file(box, "words", "16 0.5 Int8 $x\n");
    sandbox_expect(box, 0, "clgauge list --shard 2/3");
    g_assert_cmpstr(box->out, ==, "app/6\napp/6/time_to_load\n");
}

static void test_mistakes(void) {
    static const char *const MISTAKES[][2] = {
        {"run = './app --fast'", "a list such as"},
        {"run = {}", "has 0 words"},
        {"run = { 'a', {} }", "word 2 of `run`"},
        {"run = function() end", "a list such as"},
        {"run = function() command { name = 'b', run = { 'b' } } end", "top level"},
        {"run = function() input('x', Int8, 1, 0) end", "case"},
        {"run = { 'a' }, build = { 'make' }", "`build`"},
        {"run = { 'a' }, biuld = 'make'", "did you mean 'build'"},
        {"run = { 'a' } } check { name = 'a', case = function() end", "already a case named 'a'"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    for (size_t i = 0; i < G_N_ELEMENTS(MISTAKES); i++) {
        g_autofree char *suite = g_strdup_printf("command { name = 'a', %s }", MISTAKES[i][0]);
        sandbox_write(box, "bench/a.lua", suite);
        sandbox_expect(box, 2, "clgauge list");
        assert_contains(box->err, "a.lua:1");
        assert_contains(box->err, MISTAKES[i][1]);
    }
    sandbox_expect(box, 2, "clgauge run --");
    assert_contains(box->err, "name a program");
    sandbox_expect(box, 2, "clgauge run --suite bench -- true");
    assert_contains(box->err, "leave out --suite");
    sandbox_expect(box, 2, "clgauge run -- ./absent");
    assert_contains(box->err, "./absent");
}

static void test_filters(void) {
    static const char *const CHOICES[][2] = {
        {"app", "app"},         {"app/time_to_load", "app/time_to_load"},
        {"app/add", "app/add"}, {"app/", "app/add app/spin app/time_to_load"},
        {"dd", "app/add"},
    };
    g_autoptr(Sandbox) box = box_with_app("add spin");
    project_write(box, ".");
    sandbox_expect(box, 0, "clgauge run --filter spin/1000" QUICKLY " && test ! -e builds");
    assert_rows(box, "spin/1000");
    for (size_t i = 0; i < G_N_ELEMENTS(CHOICES); i++) {
        sandbox_expect(box, 0, "clgauge run --filter %s" QUICKLY, CHOICES[i][0]);
        assert_rows(box, CHOICES[i][1]);
    }
    sandbox_expect(box, 2, "clgauge run --filter app/sub");
    assert_contains(box->err, "app/spin");
}

static void test_failures(void) {
    g_autoptr(Sandbox) box = box_with_app("add");
    sandbox_commit(box, "first");
    sandbox_write(box, "steps", "add signal:11");
    sandbox_expect(box, 1, "clgauge compare" QUICKLY);
    assert_fault(box, "app", "crash", "SIGSEGV");
    sandbox_write(box, "make-app", "echo 'main.c:1: oh no' >&2; exit 2");
    sandbox_expect(box, 1, "clgauge compare" QUICKLY);
    assert_fault(box, "app", "build", "main.c:1: oh no");
    sandbox_expect(box, 1,
                   "clgauge run" QUICKLY " -- sh -c '$HOST add; seq 200000; printf \"last \\351\"; exit 3'");
    assert_fault(box, "sh", "crash", "exit status 3");
    assert_fault(box, "sh", "crash", "200000\nlast");
    g_assert_cmpuint(strlen(box->out), <, 20000);
    sandbox_expect(box, 1, "clgauge run" QUICKLY " -- sh -c '$HOST add; mkdir once'");
    assert_fault(box, "sh", "crash", "once");
}

static void test_unfinished_on_one_side(void) {
    g_autoptr(Sandbox) box = box_with_app("$STEPS _exit:0");
    sandbox_expect(
        box, 0,
        "clgauge compare --base-env STEPS=spin:4 --head-env 'STEPS=spin held:3' --fail-on fault" QUICKLY);
    assert_verdict(box, "app/spin", "skipped");
    assert_contains(json_get_text(sandbox_row(box, "app/spin"), "note"), "did not wait");
}

static void test_no_opencl(void) {
    g_autoptr(Sandbox) box = box_with_app("add");
    sandbox_expect(box, 2, "clgauge run" QUICKLY " -- true");
    assert_contains(box->err, "saw no OpenCL");
    sandbox_commit(box, "first");
    sandbox_write(box, "steps", "");
    sandbox_expect(box, 1, "clgauge compare" QUICKLY);
    g_assert_cmpstr(json_get_text(sandbox_check(box, "app", "head"), "status"), ==, "skipped");
}

static void test_limits(void) {
    g_autoptr(Sandbox) box = box_with_app("");
    /* The lock is free once the last process that holds it has gone. */
    sandbox_expect(box, 1,
                   "clgauge run --timeout 0.3" QUICKLY
                   " -- sh -c 'exec 9>lock; flock 9; sleep 600 & sleep 600'");
    assert_fault(box, "sh", "timeout", "--timeout");
    sandbox_expect(box, 0, "flock -w 30 lock true");
    sandbox_expect(box, 1, "clgauge run --timeout 0.3" QUICKLY " -- \"$HOST\" endless");
    assert_fault(box, "host", "timeout", "--timeout");
    sandbox_expect(box, 0,
                   "mkfifo up; clgauge run -- sh -c 'exec 9>lock; flock 9; sleep 600 & echo >up; wait' &\n"
                   "read -r _ <up; kill -KILL $!; flock -w 30 lock true");
    sandbox_expect(box, 2, "clgauge check --timeout 0.2 --build 'sleep 0.6' -- true");
    assert_contains(box->err, "saw no OpenCL");
}

static void test_surroundings(void) {
    g_autoptr(Sandbox) box = box_with_app("");
    sandbox_write(box, "a folder/é/run",
                  "echo noise; echo noise >&2; echo \"$GITHUB_TOKEN$(cat)\" >seen; \"$HOST\" add");
    sandbox_commit(box, "first");
    sandbox_expect(
        box, 0, "cd 'a folder/é' && echo input | GITHUB_TOKEN=secret clgauge compare" QUICKLY " -- sh run");
    g_assert_nonnull(box->json);
    assert_lacks(box->out, "noise");
    assert_lacks(box->err, "noise");
    assert_file(box, "a folder/é/seen", "\n");
}

static void test_side_settings(void) {
    g_autoptr(Sandbox) box = box_with_app("add:2 sum:$SUM");
    sandbox_expect(box, 0,
                   "clgauge compare --base-env SUM=2 --head-env SUM=14 --head-options -DSTEP=7" QUICKLY);
    g_assert_cmpstr(json_get_text(sandbox_check(box, "app", "base"), "status"), ==, "passed");
    assert_file(box, "builds", "\n");
    assert_lacks(box->out, "SUM=");
}

static void test_printed_secret(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *const ways[] = {"-- sh -c 'echo key $KEY; false'",
                                "./copy --build 'echo key $KEY; false' -- true"};
    sandbox_write(box, "copy/file", "");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        sandbox_expect(box, 2 * (int)i, "clgauge compare --base-env KEY=secret1 --head-env KEY=secret2 %s",
                       ways[i]);
        assert_contains(box->out, "key $KEY\n");
        assert_contains(box->out, "--base-env \"KEY=$BASE_KEY\" --head-env \"KEY=$KEY\"");
    }
    sandbox_expect(box, 1, "grep -r secret results");
}

static void test_labels(void) {
    static const char *const LABELS[][2] = {
        {"--head-options -cl-mad-enable", "default / -cl-mad-enable"},
        {"--base-device cpu --head-device 0", "cpu / device 0"},
        {"--base-env POCL_X=1 --head-env POCL_X=2 --base-env POCL_Y=1 --head-env POCL_Y=1",
         "POCL_X=1 / POCL_X=2"},
        {"--base-env POCL_X=/opt/a/lib --head-env POCL_X=/opt/b/lib", "POCL_X=…/a/… / POCL_X=…/b/…"},
        {"--base-env KEY=secret1 --head-env KEY=secret2", "base's KEY / head's KEY"},
        {"./copy . --head-options -w", "./copy / . -w"},
    };
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    project_write(box, "copy");
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++) {
        sandbox_expect(box, 0, "clgauge compare --filter spin/1000 --budget 0.01 --fail-on never %s",
                       LABELS[i][0]);
        assert_contains(box->out, LABELS[i][1]);
    }
    sandbox_expect(box, 1, "grep -r secret results");
}

static void test_fault_of_one_runtime(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    if (!sandbox_lie(box, ""))
        return;
    sandbox_write(box, "bench/a.lua",
                  "check { name = 'local', case = function()\n"
                  "  local k = kernel({ source = 'kernel void k(local int *t) {}' }, 'k')\n"
                  "  launch(k, { range = 1 }, local_memory(64))\n"
                  "  expect_local_memory(k, 64)\n"
                  "  known_fault('local-memory-size', { device = 'OpenCL', reason = 'it reports 0' })\n"
                  "end }");
    sandbox_expect(box, 0, "clgauge compare --head-env LIES=no-local-size");
    assert_contains(box->out, "Known faults:\n  local\n");
    sandbox_expect(box, 0, "clgauge check --format json");
    if (!g_str_equal(json_get_text(sandbox_check(box, "local", NULL), "status"), "passed")) {
        g_test_skip("this runtime has the fault itself");
        return;
    }
    sandbox_expect(box, 0, "clgauge compare --base-env LIES=no-local-size");
    assert_contains(box->out, "Fixed:\n  local\n    was: local-memory-size");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/command/revisions", test_revisions);
    g_test_add_func("/command/base-predates", test_base_predates);
    g_test_add_func("/command/program-is-not-committed", test_program_is_not_committed);
    g_test_add_func("/command/axes", test_axes);
    g_test_add_func("/command/mistakes", test_mistakes);
    g_test_add_func("/command/filters", test_filters);
    g_test_add_func("/command/failures", test_failures);
    g_test_add_func("/command/unfinished-on-one-side", test_unfinished_on_one_side);
    g_test_add_func("/command/no-opencl", test_no_opencl);
    g_test_add_func("/command/limits", test_limits);
    g_test_add_func("/command/surroundings", test_surroundings);
    g_test_add_func("/command/side-settings", test_side_settings);
    g_test_add_func("/command/labels", test_labels);
    g_test_add_func("/command/fault-of-one-runtime", test_fault_of_one_runtime);
    g_test_add_func("/command/printed-secret", test_printed_secret);
    return g_test_run();
}
