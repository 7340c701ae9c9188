/* The action's steps, from a pull request's shallow checkout to its comment on a loopback server. */
#include <string.h>

#include "support/fake_github.h"

#define BOT "\"$SOURCE_DIR/scripts/bot\" "

static const char SUITE[] = "benchmark { name = 'spin', case = function()\n"
                            "  local y = output('y', UInt32, 64)\n"
                            "  launch(kernel('../k.cl', 'spin'), { range = 64, workgroup = 64 }, y)\n"
                            "  expect(y, function() return 1 end)\n"
                            "end }\n"
                            "check { name = 'fill it', case = function()\n"
                            "  local y = output('y', UInt32, 64)\n"
                            "  launch(kernel('../k.cl', 'fill'), { range = 64 }, y)\n"
                            "  expect(y, function() return 7 end)\n"
                            "end }\n";

static void write_kernels(Sandbox *box, int turns, int value) {
    g_autofree char *source =
        g_strdup_printf("kernel void spin(global uint *y) {\n"
                        "  volatile uint x = 1;\n"
                        "  for (int i = 0; i < %d; i++) x = x * x;\n"
                        "  y[get_global_id(0)] = x;\n"
                        "}\n"
                        "kernel void fill(global uint *y) { y[get_global_id(0)] = %d; }\n",
                        turns, value);
    sandbox_write(box, "k.cl", source);
}

static void set_path(Sandbox *box, const char *variable, const char *name) {
    g_autofree char *path = g_build_filename(box->scratch->path, name, NULL);
    sandbox_setenv(box, variable, path);
}

/* A repository whose branch `release`, the pull request's target, is ahead of main. `topic` is checked out.
 */
static Sandbox *new_project(const FakeGithub *github, gboolean base_has_suite) {
    Sandbox *box = sandbox_new();
    fake_github_serve(github, box);
    set_path(box, "FOLDER", "results");
    set_path(box, "GITHUB_OUTPUT", "output");
    set_path(box, "GITHUB_STEP_SUMMARY", "summary");
    sandbox_setenv(box, "GITHUB_REF", "refs/pull/7/merge");
    sandbox_setenv(box, "GITHUB_BASE_REF", "release");
    sandbox_setenv(box, "NAME", "job");
    sandbox_setenv(box, "INPUT_ARGS", "--filter 'spin' --filter \"fill\"\n--threshold 100");
    sandbox_commit(box, "start");
    sandbox_expect(box, 0, "git switch -qc release");
    write_kernels(box, 500, 7);
    if (base_has_suite)
        sandbox_write(box, "bench/k.lua", SUITE);
    sandbox_commit(box, "base");
    sandbox_expect(box, 0, "git switch -qc topic");
    return box;
}

/* As GitHub and actions/checkout do: a merge into a target that has moved on, fetched to depth 1. */
static void check_out(Sandbox *box, const char *ref) {
    sandbox_commit(box, "change");
    sandbox_expect(box, 0, "git rev-parse topic");
    sandbox_setenv(box, "PULL_HEAD", g_strchomp(box->out));
    sandbox_expect(
        box, 0,
        "git switch -q release && git commit -q --allow-empty -m later && git switch -q --detach && "
        "git merge -q --no-ff topic -m merge && git update-ref refs/pull/7/merge HEAD && "
        "git switch -q topic && rm -rf ../ci \"$FOLDER\" && git init -q ../ci && cd ../ci && "
        "git remote add origin \"file://$OLDPWD\" && git fetch -q --depth=1 origin %s && "
        "git switch -q --detach FETCH_HEAD",
        ref);
}

static void measure_and_post(Sandbox *box, int status) {
    sandbox_expect(box, 0, "cd ../ci && " BOT "measure");
    sandbox_expect(box, status, "export STATUS=$(sed -n '$s/^status=//p' \"$GITHUB_OUTPUT\"); " BOT "post");
}

static void assert_base_is(Sandbox *box, const char *revision) {
    sandbox_expect(box, 0, "test \"$(jq -r .base.commit \"$FOLDER/report.json\")\" = \"$(git rev-parse %s)\"",
                   revision);
}

static void test_whole_path(void) {
    g_autoptr(FakeGithub) github = fake_github_new();
    g_autoptr(Sandbox) box = new_project(github, TRUE);
    sandbox_setenv(box, "ARTIFACT_URL", "https://example.com/artifacts/1");
    write_kernels(box, 10000, 8);
    check_out(box, "refs/pull/7/merge");
    measure_and_post(box, 1);
    assert_base_is(box, "release");
    const char *comment = fake_github_last_of(github, 1);
    assert_contains(comment, "**New faults, and slower.**");
    assert_contains(comment, "wrong-value in y");
    assert_contains(comment, "| | origin/release |");
    assert_contains(comment, "× slower**");
    assert_contains(comment, "(https://example.com/artifacts/1)");
    g_autofree char *summary = sandbox_read(box, "../summary");
    g_assert_cmpstr(summary, ==, strchr(comment, '\n') + 1);
    sandbox_expect(box, 1, "cd ../ci && eval \"$(grep '^clgauge check' \"$GITHUB_STEP_SUMMARY\")\"");
    assert_contains(box->out, "wrong-value in y");
    sandbox_expect(box, 0, "cd \"$FOLDER\" && ls clgauge.db report.html plots/ratio.png");

    write_kernels(box, 500, 7);
    check_out(box, "refs/pull/7/merge");
    measure_and_post(box, 0);
    assert_contains(fake_github_last_of(github, 1), "**No regression found.**");
}

static void test_first_suite_from_a_fork(void) {
    g_autoptr(FakeGithub) github = fake_github_new();
    g_autoptr(Sandbox) box = new_project(github, FALSE);
    sandbox_write(box, "bench/k.lua", SUITE);
    check_out(box, "topic");
    sandbox_setenv(box, "IS_READ_ONLY", "true");
    measure_and_post(box, 0);
    assert_base_is(box, "release~");
    g_assert_cmpstr(github->log->str, ==, "");

    github->head = g_environ_getenv(box->environment, "PULL_HEAD");
    g_autofree char *event =
        g_strdup_printf("{\"workflow_run\": {\"head_sha\": \"%s\", \"head_branch\": \"topic\", "
                        "\"head_repository\": {\"owner\": {\"login\": \"fork\"}}}}",
                        github->head);
    sandbox_write(box, "event.json", event);
    sandbox_write(box, "artifacts/clgauge-bad/report.json", "{");
    sandbox_expect(box, 2,
                   "cp -r \"$FOLDER\" artifacts/clgauge-job && "
                   "GITHUB_REF=refs/heads/main GITHUB_EVENT_PATH=event.json FOLDER=artifacts " BOT "relay");
    assert_contains(box->out, "not valid JSON");
    assert_contains(fake_github_last_of(github, 1), "## Benchmark Results: job\n");
    assert_contains(fake_github_last_of(github, 1), "| spin |");
}

static void test_bad_suite_stays_text(void) {
    g_autoptr(FakeGithub) github = fake_github_new();
    g_autoptr(Sandbox) box = new_project(github, FALSE);
    sandbox_write(box, "bench/k.lua", "error('\\n::error::forged')");
    check_out(box, "refs/pull/7/merge");
    sandbox_expect(box, 0, "cd ../ci && " BOT "measure");
    assert_contains(box->out, "forged");
    g_autoptr(GRegex) stopped =
        g_regex_new("^::stop-commands::(\\w{32})$.*?^::\\1::$", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *obeyed = g_regex_replace_literal(stopped, box->out, -1, 0, "", 0, NULL);
    g_assert_cmpstr(g_strstrip(obeyed), ==, "");
    sandbox_expect(box, 2, "grep -x status=2 \"$GITHUB_OUTPUT\" && STATUS=2 " BOT "post");
    assert_contains(box->out, "Nothing was measured");
    g_assert_cmpstr(github->log->str, ==, "");
}

static void test_program(void) {
    g_autoptr(FakeGithub) github = fake_github_new();
    g_autoptr(Sandbox) box = new_project(github, FALSE);
    sandbox_write(box, "app", "");
    check_out(box, "refs/pull/7/merge");
    sandbox_setenv(box, "INPUT_ARGS", "--format csv -- sh -c 'exit $(test -f app && echo 4$#)' sh -- b");
    measure_and_post(box, 1);
    assert_contains(fake_github_last_of(github, 1), "exit status 42");
}

static void test_refusals(void) {
    g_autoptr(FakeGithub) github = fake_github_new();
    g_autoptr(Sandbox) box = new_project(github, TRUE);
    check_out(box, "refs/pull/7/merge");
    const char *const cases[][2] = {
        {"GITHUB_EVENT_NAME=pull_request_target", "unsafe under pull_request_target"},
        {"INPUT_BASE=nowhere", "could not be fetched"},
        {"INPUT_ARGS=\"'open\"", "not closed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sandbox_expect(box, 2, "cd ../ci && %s " BOT "measure", cases[i][0]);
        assert_contains(box->out, cases[i][1]);
    }
}

/* In a copy of the project whose scripts/setup installs nothing. */
static void test_prepare_and_cached_build(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "src/a.c", "");
    sandbox_write(box, "CMakeLists.txt", "");
    sandbox_expect(box, 0,
                   "mkdir scripts && cp " BOT "scripts && ln -s /bin/true scripts/setup && "
                   "export GITHUB_JOB=bench RUNNER_TEMP=/t GITHUB_OUTPUT=output && "
                   "INPUT_DEVICE=$'a/b\\nc' MATRIX_INDEX=0 scripts/bot prepare && "
                   "INPUT_KEY=mine scripts/bot prepare && echo >src/a.c && scripts/bot prepare && "
                   "grep -E '^(name|folder)=' output && grep ^cache-key output | uniq | wc -l");
    g_assert_cmpstr(box->out, ==,
                    "name=bench-a-b-c-0\nfolder=/t/clgauge-results/bench-a-b-c-0\n"
                    "name=mine\nfolder=/t/clgauge-results/mine\n"
                    "name=bench\nfolder=/t/clgauge-results/bench\n2\n");
    sandbox_expect(box, 0, "BUILD_DIR='" BINARY_DIR "' GITHUB_PATH=path scripts/bot build && cat path");
    g_assert_cmpstr(box->out, ==, BINARY_DIR "\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bot/whole-path", test_whole_path);
    g_test_add_func("/bot/first-suite-from-a-fork", test_first_suite_from_a_fork);
    g_test_add_func("/bot/bad-suite-stays-text", test_bad_suite_stays_text);
    g_test_add_func("/bot/program", test_program);
    g_test_add_func("/bot/refusals", test_refusals);
    g_test_add_func("/bot/prepare-and-cached-build", test_prepare_and_cached_build);
    return g_test_run();
}
