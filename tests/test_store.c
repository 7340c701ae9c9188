#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "store/store.h"
#include "support/forked.h"
#include "support/random_run.h"
#include "support/rights.h"
#include "support/sandbox.h"

#define DATABASE "résultats d'ici/clgauge.db"
#define SQLITE "sqlite3 -init /dev/null -bail \"" DATABASE "\" "

enum { WRITERS = 8, RUNS_PER_WRITER = 5 };

static Store *open_store(const char *path, StoreMode mode) {
    g_autoptr(GError) error = NULL;
    Store *store = store_open(path, mode, &error);
    g_assert_no_error(error);
    return store;
}

static void save(Store *store, Run *run) {
    g_autoptr(GError) error = NULL;
    store_save(store, run, &error);
    g_assert_no_error(error);
}

static Run *load(Store *store, gint64 id, LoadDepth depth) {
    g_autoptr(GError) error = NULL;
    Run *run = store_load(store, id, depth, &error);
    g_assert_no_error(error);
    return run;
}

static void save_some(const char *path) {
    for (guint32 i = 0; i < RUNS_PER_WRITER; i++) {
        g_autoptr(Store) store = open_store(path, STORE_WRITE);
        g_autoptr(Run) run = random_run(G_MAXUINT32 - i);
        save(store, run);
    }
}

/* Returns how many runs there are. */
static gint64 assert_all_whole(const char *path) {
    g_autoptr(Store) store = open_store(path, STORE_READ);
    g_autoptr(Run) last = load(store, LAST_RUN, LOAD_SUMMARIES);
    for (gint64 id = 1; id <= last->id; id++) {
        g_autoptr(Run) loaded = load(store, id, LOAD_SAMPLES);
        g_autoptr(Run) expected = random_run(loaded->seed);
        assert_same_run(expected, loaded, LOAD_SAMPLES);
    }
    return last->id;
}

static void assert_sound_single_file(Sandbox *box) {
    sandbox_expect(box, 0, SQLITE "'PRAGMA integrity_check' && ls -A */ | LC_ALL=C sort && cat */.gitignore");
    g_assert_cmpstr(box->out, ==, "ok\n.gitignore\nclgauge.db\n*\n");
}

static void assert_refused(const char *path, StoreMode mode, gint64 id, const char *words) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(path, mode, &error);
    if (store && mode == STORE_READ)
        g_assert_null(store_load(store, id, LOAD_SAMPLES, &error));
    g_assert_nonnull(error);
    assert_contains(error->message, path);
    assert_contains(error->message, words);
}

static void test_round_trip(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    g_autoptr(Store) writer = open_store(path, STORE_WRITE);
    g_autoptr(Store) reader = open_store(path, STORE_READ);
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(Run) run = random_run(seed);
        save(writer, run);
        g_assert_cmpint(run->id, ==, seed);
        g_autoptr(Run) whole = load(reader, run->id, LOAD_SAMPLES);
        assert_same_run(run, whole, LOAD_SAMPLES);
        g_autoptr(Run) summary = load(reader, LAST_RUN, LOAD_SUMMARIES);
        assert_same_run(run, summary, LOAD_SUMMARIES);
        g_assert_cmpint(summary->id, ==, seed);
        g_assert_cmpstr(summary->key, ==, run->key);
        g_assert_false(store_save(writer, run, NULL));
    }
    assert_sound_single_file(box);
}

static void test_missing_runs(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    assert_refused(path, STORE_READ, LAST_RUN, "no run is stored yet");
    sandbox_expect(box, 0, "test -z \"$(ls -A)\"");
    sandbox_write(box, DATABASE, "");
    assert_refused(path, STORE_READ, LAST_RUN, "no run is stored yet");
    store_close(open_store(path, STORE_WRITE));
    assert_refused(path, STORE_READ, 3, "no run is stored yet");
    save_some(path);
    sandbox_expect(box, 0, SQLITE "'DELETE FROM runs WHERE id IN (1, 5)'");
    assert_refused(path, STORE_READ, 5, "from 2 to 4");
    save_some(path);
    assert_refused(path, STORE_READ, 5, "from 2 to 10");
}

static void test_foreign_files(void) {
    static const char *const MAKERS[] = {
        "echo notes > f",
        "printf x > f",
        "sqlite3 f 'CREATE TABLE runs (id)'",
        "sqlite3 f VACUUM",
        "sqlite3 f 'PRAGMA application_id = 7; PRAGMA user_version = 1'",
        "sqlite3 w 'PRAGMA journal_mode = WAL; CREATE TABLE t (a)' '.shell cp w f; cp w-wal f-wal'",
        "mkdir f",
        "mkfifo f",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(MAKERS); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *path = sandbox_path(box, "f");
        sandbox_expect(box, 0, "%s && find . -printf '%%p %%s %%T@\\n' > ../before", MAKERS[i]);
        assert_refused(path, STORE_WRITE, LAST_RUN, "is not a clgauge database");
        assert_refused(path, STORE_READ, LAST_RUN, "is not a clgauge database");
        sandbox_expect(box, 0, "find . -printf '%%p %%s %%T@\\n' | diff ../before -");
    }
}

static void test_newer_version(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    g_autoptr(Store) opened_before = open_store(path, STORE_WRITE);
    sandbox_expect(box, 0, SQLITE "'PRAGMA user_version = 999' && cp */*.db before");
    assert_refused(path, STORE_WRITE, LAST_RUN, "newer clgauge");
    assert_refused(path, STORE_READ, LAST_RUN, "newer clgauge");
    g_autoptr(Run) run = random_run(1);
    g_assert_false(store_save(opened_before, run, NULL));
    sandbox_expect(box, 0, "cmp */*.db before");
}

static void test_damage(void) {
    static const char *const DAMAGE[] = {
        SQLITE "\"UPDATE row_results SET verdict = 'great'\"",
        SQLITE "\"UPDATE raw_samples SET samples_ns = '[1,'\"",
        SQLITE "\"UPDATE sides SET side = side || '?'\"",
        "truncate -s 5000 */*.db",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(DAMAGE); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *path = sandbox_path(box, DATABASE);
        save_some(path);
        sandbox_expect(box, 0, "%s", DAMAGE[i]);
        assert_refused(path, STORE_READ, LAST_RUN, "damaged");
    }
}

static void test_writers_at_once(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        writers[i] = forked_start(save_some, path);
    for (int i = 0; i < WRITERS; i++)
        forked_finish(writers[i]);
    g_assert_cmpint(assert_all_whole(path), ==, WRITERS * RUNS_PER_WRITER);
    assert_sound_single_file(box);
}

static void save_for_ever(const char *path) {
    for (;;)
        save_some(path);
}

static void test_killed_writers(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    save_some(path);
    gint64 finished = RUNS_PER_WRITER;
    for (int i = 0; i < 15; i++) {
        pid_t writer = forked_start(save_for_ever, path);
        g_usleep(g_rand_int(random) % 15000);
        g_assert_no_errno(kill(writer, SIGKILL));
        g_assert_cmpint(waitpid(writer, NULL, 0), ==, writer);
        gint64 count = assert_all_whole(path);
        g_assert_cmpint(count, >=, finished);
        finished = count;
    }
    save_some(path);
    assert_sound_single_file(box);
}

/* Saves a run of several megabytes where no file may pass one. */
static gboolean save_past_the_limit(Store *store, GError **error) {
    g_autoptr(Run) run = run_new(RUN_PLAIN);
    GArray *samples_ns = row_add_round(run_add_row(run, "large"), 0)->samples_ns[SIDE_HEAD][METRIC_WALL];
    for (int i = 0; i < 500000; i++)
        g_array_append_vals(samples_ns, &(double){i}, 1);
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}));
    return store_save(store, run, error);
}

static void fill_the_disk(const char *path) {
    g_assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    g_autoptr(Store) store = open_store(path, STORE_WRITE);
    g_autoptr(GError) error = NULL;
    g_assert_false(save_past_the_limit(store, &error));
    assert_contains(error->message, "free some space");
    g_autoptr(Run) small = random_run(1);
    save(store, small);
}

static void die_while_writing(const char *path) {
    g_assert_no_errno(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
    g_assert_true(signal(SIGXFSZ, SIG_DFL) != SIG_ERR);
    g_autoptr(Store) store = open_store(path, STORE_WRITE);
    save_past_the_limit(store, NULL);
}

static void test_full_disk(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    save_some(path);
    forked_finish(forked_start(fill_the_disk, path));
    g_assert_cmpint(assert_all_whole(path), ==, RUNS_PER_WRITER + 1);
    assert_sound_single_file(box);
}

static void test_reader_recovers_half_a_write(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, DATABASE);
    save_some(path);
    g_assert_no_errno(waitpid(forked_start(die_while_writing, path), NULL, 0));
    sandbox_expect(box, 0, "test -s */clgauge.db-journal");
    g_assert_cmpint(assert_all_whole(path), ==, RUNS_PER_WRITER);
    assert_sound_single_file(box);
}

static void read_but_not_write(const char *path) {
    g_assert_cmpint(assert_all_whole(path), ==, RUNS_PER_WRITER);
    assert_refused(path, STORE_WRITE, LAST_RUN, "writable");
    g_autofree char *new_file = g_strconcat(path, ".new", NULL);
    assert_refused(new_file, STORE_WRITE, LAST_RUN, "writable");
    g_autofree char *new_folder = g_strconcat(path, ".d/new.db", NULL);
    assert_refused(new_folder, STORE_WRITE, LAST_RUN, "--db");
}

static void test_read_only(void) {
    static const char *const MODES[][2] = {{"555", "444"}, {"555", "666"}};
    for (size_t i = 0; i < G_N_ELEMENTS(MODES); i++) {
        g_autoptr(Sandbox) box = sandbox_new();
        g_autofree char *path = sandbox_path(box, DATABASE);
        save_some(path);
        sandbox_expect(box, 0, "cp */*.db before && chmod 755 . .. && chmod %s */ && chmod %s */*.db",
                       MODES[i][0], MODES[i][1]);
        rights_drop();
        read_but_not_write(path);
        rights_restore();
        sandbox_expect(box, 0, "cmp */*.db before");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/round-trip", test_round_trip);
    g_test_add_func("/store/missing-runs", test_missing_runs);
    g_test_add_func("/store/foreign-files", test_foreign_files);
    g_test_add_func("/store/newer-version", test_newer_version);
    g_test_add_func("/store/damage", test_damage);
    g_test_add_func("/store/writers-at-once", test_writers_at_once);
    g_test_add_func("/store/killed-writers", test_killed_writers);
    g_test_add_func("/store/full-disk", test_full_disk);
    g_test_add_func("/store/reader-recovers-half-a-write", test_reader_recovers_half_a_write);
    g_test_add_func("/store/read-only", test_read_only);
    return g_test_run();
}
