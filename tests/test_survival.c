/* Whatever happens to clgauge, finished runs stay whole, and no worker or temporary folder is left. */
#include "support/project.h"

#define COMPARE "clgauge compare --filter spin --budget 0.1 --fail-on fault"

/* A repository with one stored run, whose report is kept beside it. */
static Sandbox *repository(void) {
    Sandbox *box = sandbox_new();
    project_write(box, ".");
    sandbox_commit(box, "first");
    sandbox_expect(box, 0, COMPARE " --format json > ../first.json");
    return box;
}

static void assert_intact(Sandbox *box) {
    sandbox_expect(box, 0, "clgauge report 1 --format json | cmp - ../first.json");
    sandbox_expect(box, 0,
                   "sqlite3 results/clgauge.db 'PRAGMA integrity_check; SELECT count(*) FROM runs WHERE "
                   "(SELECT count(DISTINCT name) FROM samples WHERE run_id = runs.id) <> 2'");
    g_assert_cmpstr(box->out, ==, "ok\n0\n");
}

/* This sandbox's processes are those that have its TMPDIR. */
static void assert_no_worker(Sandbox *box) {
    sandbox_expect(box, 0,
                   "for try in $(seq 100); do left=; for pid in $(pgrep -x clgauge-worker); do "
                   "grep -qsxzF \"TMPDIR=$TMPDIR\" /proc/$pid/environ && left=$pid; done; "
                   "[ -z \"$left\" ] && exit 0; sleep 0.1; done; exit 1");
}

static void assert_no_folder(Sandbox *box) {
    sandbox_expect(box, 0, "ls -A \"$TMPDIR\"");
    g_assert_cmpstr(box->out, ==, "");
}

static void test_killed(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0, COMPARE " --format json");
    double whole_s = json_get_number(box->json, "elapsed_s");
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int i = 0; i < 16; i++)
        sandbox_run(box, COMPARE " & sleep %.3f; kill -KILL $!; wait",
                    g_rand_double_range(random, 0, 1.3 * whole_s));
    assert_no_worker(box);
    assert_intact(box);
    sandbox_expect(box, 0, COMPARE);
    assert_no_folder(box);
}

static void test_interrupted(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_write(
        box, "bench/spin.lua",
        "benchmark { name = 'spin/1000', case = function() launch(kernel({ source = [[kernel void hang("
        "volatile global int *x) { x[1] = 0; while (x[1] == 0) x[0] = 1; }]] }, 'hang'), { range = 1 }, "
        "scratch('x', Int32, 2)) end }\n");
    /* Ctrl-C goes to the whole process group; a runner that cancels a job may signal the parent alone. */
    static const char *const SIGNALS[] = {"-INT -- -$!", "-TERM $!", "-HUP $!"};
    static const int STATUSES[] = {130, 143, 129};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        sandbox_expect(box, STATUSES[i],
                       "set -m; env --default-signal " COMPARE " --filter spin/1000 & "
                       "until pgrep -P $! -x clgauge-worker; do sleep 0.05; done; sleep 3; kill %s; wait $!",
                       SIGNALS[i]);
        assert_no_worker(box);
        assert_no_folder(box);
    }
    assert_intact(box);
}

static void test_interrupted_build(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 143,
                   "mkfifo up; UP=$PWD/up clgauge compare main --build 'i=0; while true >$((i += 1)); do "
                   "[ $i != 2000 ] || echo >\"$UP\"; done' -- true & read -r _ <up; kill $!; wait $!");
    assert_no_folder(box);
}

static void test_eight_writers(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0,
                   "seq 8 | xargs -P 8 -I{} " COMPARE
                   " --seed {} >/dev/null && sqlite3 results/clgauge.db 'SELECT count(*) FROM runs'");
    g_assert_cmpstr(box->out, ==, "9\n");
    assert_intact(box);
    assert_no_folder(box);
}

/* A limit on file size fails writes as a full disk does, and needs no privilege. */
static void test_full_disk(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 0, "sqlite3 results/clgauge.db 'CREATE TABLE ballast AS SELECT zeroblob(8000000)'");
    sandbox_expect(box, 2,
                   "set -o pipefail; (ulimit -f $(($(stat -c %%s results/clgauge.db) / 1024)); " COMPARE
                   " --budget 1 --threshold 0.001) | cat");
    assert_contains(box->err, "clgauge.db");
    assert_contains(box->out, "spin/4000");
    assert_intact(box);
    assert_no_folder(box);
}

static void test_closed_pipe(void) {
    g_autoptr(Sandbox) box = repository();
    sandbox_expect(box, 2, "exec 5> >(true); wait $!; " COMPARE " >&5");
    assert_contains(box->err, "run 2 is stored");
    assert_contains(box->err, "Broken pipe");
    assert_intact(box);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/survival/killed", test_killed);
    g_test_add_func("/survival/interrupted", test_interrupted);
    g_test_add_func("/survival/interrupted-build", test_interrupted_build);
    g_test_add_func("/survival/eight-writers", test_eight_writers);
    g_test_add_func("/survival/full-disk", test_full_disk);
    g_test_add_func("/survival/closed-pipe", test_closed_pipe);
    return g_test_run();
}
