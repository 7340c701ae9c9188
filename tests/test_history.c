/* Chaining, confirming, printing and merging, on stored figures that the tests choose. */
#include <math.h>

#include "history/outcome.h"
#include "history/range.h"
#include "support/sample_run.h"
#include "support/tracked.h"

#define HISTORY "clgauge history --format json"
enum { COMMITS = 16 };

typedef struct {
    Store *store;
    GPtrArray *commits;
    Origin origin;
} Book;

static void book_clear(Book *book) {
    store_close(book->store);
    g_ptr_array_unref(book->commits);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Book, book_clear)

/* The commits' subjects are their numbers, unless one is given. */
static Book book_open(const Sandbox *box, const char *file, const char *subject) {
    g_autofree char *path = sandbox_path(box, file ? file : "results/clgauge.db");
    Book book = {store_open(path, STORE_WRITE, NULL),
                 commits_new(),
                 {"device", "device", METRIC_DEVICE, {"host", "runtime", "1"}}};
    for (int i = 0; i < COMMITS; i++) {
        g_autofree char *number = g_strdup_printf("%d", i);
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, number, -1);
        commits_add(book.commits, hash, "2020-01-01T00:00:00Z", subject ? subject : number);
    }
    g_assert_true(history_follow(book.store, book.commits, FALSE, NULL));
    return book;
}

static void put(Book *book, const char *name, int base, int position, LinkKind kind, Figures figures) {
    LinkRecord record = {name,
                         commit_at(book->commits, position)->hash,
                         base < 0 ? NULL : commit_at(book->commits, base)->hash,
                         kind,
                         {figures, figures},
                         NULL,
                         0};
    record.figures[METRIC_WALL].growth /= 2;
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof record);
    g_assert_true(history_add(book->store, &book->origin, g_array_append_val(records, record), NULL));
}

static void put_start(Book *book, const char *name, int position) {
    put(book, name, NO_BASE, position, LINK_START, (Figures){VERDICT_ADDED, 1000.25, NAN, NAN});
}

static void put_pair(Book *book, const char *name, int position, Verdict verdict, double factor,
                     double margin) {
    put(book, name, position - 1, position, LINK_PAIRED, (Figures){verdict, 2000, log(factor), margin});
}

static void put_unchanged(Book *book, const char *name, int position) {
    put(book, name, position - 1, position, LINK_UNCHANGED, (Figures){VERDICT_SAME, NAN, NAN, NAN});
}

static void assert_level(const Sandbox *box, size_t position, double index, double margin) {
    const json_t *point = tracked_point(box, "row", position);
    g_assert_cmpfloat_with_epsilon(json_get_number(point, "index"), index, 1e-6);
    g_assert_cmpfloat_with_epsilon(json_get_number(point, "low"), index * exp(-margin), 1e-6);
    g_assert_cmpfloat_with_epsilon(json_get_number(point, "high"), index * exp(margin), 1e-6);
}

static void test_chain(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_auto(Book) book = book_open(box, NULL, NULL);
    put_start(&book, "row", 2);
    put_pair(&book, "row", 3, VERDICT_SAME, 1.01, 0.003);
    put_unchanged(&book, "row", 4);
    put(&book, "row", 4, 5, LINK_UNTIMED, (Figures){VERDICT_FAILED, NAN, NAN, NAN});
    put(&book, "row", 4, 6, LINK_PAIRED, (Figures){VERDICT_FASTER, 3, log(0.001), 0.004});
    sandbox_expect(box, 0, HISTORY);
    assert_points(box, "row", ". . = failed faster");
    assert_level(box, 0, 1, 0);
    assert_level(box, 2, 1.01, 0.003);
    assert_level(box, 4, 0.00101, 0.005);
    g_assert_cmpfloat(json_get_number(tracked_point(box, "row", 0), "median_ns"), ==, 1000.25);
    g_assert_cmpfloat(json_get_number(tracked_point(box, "row", 2), "median_ns"), ==, 2000);
    g_assert_true(json_is_null(json_object_get(tracked_point(box, "row", 3), "index")));
    sandbox_expect(box, 0, HISTORY " --metric wall");
    assert_level(box, 2, sqrt(1.01), 0.003);
    sandbox_expect(box, 0, "clgauge history");
    assert_contains(box->out, "row  ███·▁  3.00 ns");
    assert_contains(box->out, "1b64538..c1dfd96 (2 commits): 1000× faster");
}

/* The links saw half of a creep of 10%, and the anchor pair is as sure as all of them together. */
static void test_anchor(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_auto(Book) book = book_open(box, NULL, NULL);
    put_start(&book, "row", 0);
    for (int i = 1; i <= 10; i++)
        put_pair(&book, "row", i, VERDICT_SAME, exp(0.005), 0.01);
    put_unchanged(&book, "row", 11);
    put_pair(&book, "row", 12, VERDICT_SLOWER, exp(0.2), 0.01);
    put(&book, "row", 0, 5, LINK_ANCHOR, (Figures){VERDICT_SLOWER, 1, 0.5, 0.001});
    put(&book, "row", 0, 11, LINK_ANCHOR, (Figures){VERDICT_SLOWER, 1, 0.1, sqrt(0.001)});
    sandbox_expect(box, 0, HISTORY);
    assert_events(box, "row", "creep@11 step@12");
    assert_level(box, 5, exp(0.0375), sqrt(0.0005 - 0.0005 * 0.0005 / 0.002));
    assert_level(box, 10, exp(0.075), sqrt(0.0005));
    assert_level(box, 11, exp(0.075), sqrt(0.0005));
    assert_level(box, 12, exp(0.275), sqrt(0.0006));
}

static void test_machines(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_auto(Book) book = book_open(box, NULL, NULL);
    put_start(&book, "row", 0);
    book.origin.machine.host = "other";
    put_unchanged(&book, "row", 1);
    book.origin.machine.driver = "2";
    book.origin.device = "device, renamed";
    put_pair(&book, "row", 2, VERDICT_SAME, 1, 0.01);
    sandbox_expect(box, 0, HISTORY);
    assert_events(box, "row", "host@1 driver@2");
    assert_level(box, 2, 1, 0.01);
    book.origin.device = book.origin.hardware = "second";
    put_start(&book, "row", 2);
    sandbox_expect(box, 0, "clgauge history");
    assert_contains(box->out, "2 series over 3 commits");
    assert_contains(box->out, "On second:");
    assert_contains(box->out, "From da4b923 on, measured with another driver: runtime, driver 2, on other");
}

static void test_formats(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_auto(Book) book = book_open(box, NULL, AWKWARD_TEXT);
    book.origin.device = AWKWARD_TEXT;
    for (const char *const *name = (const char *const[]){AWKWARD_TEXT, "row", "row/2", NULL}; *name; name++) {
        put_start(&book, *name, 0);
        put_pair(&book, *name, 1, VERDICT_SLOWER, 1.2, 0.01);
    }
    sandbox_expect(box, 0, HISTORY " --filter row");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "series")), ==, 1);
    sandbox_expect(box, 0, HISTORY " --filter ro --filter script");
    g_assert_cmpuint(json_array_size(json_object_get(box->json, "series")), ==, 3);
    sandbox_expect(box, 2, HISTORY " --filter nothing");
    sandbox_expect(box, 0, "clgauge history --plots graphs");
    assert_contains(box->out, "20% slower (time +18.8% to +21.2%)");
    assert_lacks(box->out, "\033");
    sandbox_expect(box, 0,
                   "test -s graphs/history-row.png && test ! -e graphs/ran && cat graphs/history-row.svg");
    assert_contains(box->out, "356a192: 20% slower");
    sandbox_expect(box, 0, "clgauge history --format markdown");
    assert_lacks(box->out, "<script>");
    sandbox_expect(box, 0, "clgauge history --format html");
    assert_lacks(box->out, "<script>document");
    assert_contains(box->out, "data:image/svg+xml");
    sandbox_expect(box, 0,
                   "clgauge history --format csv --output h.csv && sqlite3 -init /dev/null :memory: "
                   "'.import --csv h.csv t' 'SELECT count(*), max(\"index\") FROM t'");
    g_assert_cmpstr(box->out, ==, "6|1.2\n");
}

static void test_import(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_auto(Book) early = book_open(box, "early é.db", NULL);
    put_start(&early, "row", 0);
    put_pair(&early, "row", 1, VERDICT_SLOWER, 2, 0.03);
    g_auto(Book) late = book_open(box, "late.db", NULL);
    put_start(&late, "other", 1);
    put_start(&late, "row", 1);
    put_pair(&late, "row", 2, VERDICT_SLOWER, 3, 0.04);
    g_autoptr(Run) run = sample_comparison(3);
    g_assert_true(store_save(late.store, run, NULL));
    sandbox_expect(box, 0, "sqlite3 late.db 'UPDATE links SET run_id = 1' && sha256sum *.db > sums");
    for (const char *const *order = (const char *const[]){"e*.db l*.db", "l*.db e*.db", NULL}; *order;
         order++) {
        sandbox_expect(box, 0, "rm -rf results && clgauge import %s && " HISTORY, *order);
        assert_points(box, "row", ". slower slower");
        assert_level(box, 2, 6, 0.05);
        sandbox_expect(box, 0,
                       "sqlite3 results/clgauge.db .dump > once && clgauge import *.db results/*.db && "
                       "sqlite3 results/clgauge.db .dump | cmp - once && sha256sum --check sums");
        assert_contains(box->err, "late.db: 0 new runs (1 already here), 0 new points");
    }
    sandbox_expect(
        box, 0,
        "clgauge report --format html --db late.db > page && clgauge report --format html | cmp - page");
    g_assert_cmpint(stored_number(box, "SELECT count(*) FROM tracked JOIN runs ON id = run_id"), ==, 2);
    sandbox_expect(box, 2, "clgauge import --db new.db late.db sums");
    assert_contains(box->err, "cannot import sums");
    sandbox_expect(box, 2, "clgauge import --db new.db late.db missing.db");
    sandbox_expect(box, 0, "test ! -e new.db && test ! -e missing.db");
}

static void test_prune(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_expect(box, 2, "clgauge prune");
    g_auto(Book) book = book_open(box, NULL, NULL);
    put_start(&book, "row", 0);
    for (int i = 0; i < 3; i++) {
        g_autoptr(Run) run = sample_comparison(20);
        g_assert_true(store_save(book.store, run, NULL));
    }
    const char *show = "clgauge report 1 --format json; " HISTORY "; ";
    sandbox_expect(box, 0,
                   "{ %s } > before; cp results/clgauge.db whole; clgauge prune --keep 1 && "
                   "{ %s } | cmp - before && test $(wc -c < results/clgauge.db) -lt $(wc -c < whole)",
                   show, show);
    assert_contains(box->err, "of 2 runs");
    g_assert_cmpint(stored_number(box, "SELECT min(run_id) FROM raw_samples"), ==, 3);
}

static void save_run(const Sandbox *box, const char *name, const char *started_at) {
    g_autofree char *path = sandbox_path(box, name);
    g_autoptr(Store) store = store_open(path, STORE_WRITE, NULL);
    g_autoptr(Run) run = sample_comparison(20);
    g_free(run->started_at);
    run->started_at = g_strdup(started_at);
    g_assert_true(store_save(store, run, NULL));
}

static void test_prune_after_import(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    save_run(box, "results/clgauge.db", "2026-02-01T00:00:00Z");
    save_run(box, "older.db", "2026-01-01T00:00:00Z");
    sandbox_expect(box, 0, "clgauge import older.db && clgauge prune --keep 1");
    g_assert_cmpint(stored_number(box, "SELECT count(*) FROM runs"), ==, 2);
    g_assert_cmpint(stored_number(box, "SELECT max(run_id) FROM raw_samples"), ==, 1);
}

/* Imports that block each other fail in the end, when the wait for a lock runs out. */
static void test_mutual_import(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    save_run(box, "a.db", "2026-01-01T00:00:00Z");
    save_run(box, "b.db", "2026-02-01T00:00:00Z");
    for (int attempt = 0; attempt < 10; attempt++) {
        sandbox_expect(box, 0,
                       "cp a.db x.db && cp b.db y.db && { clgauge import --db x.db y.db & } && "
                       "clgauge import --db y.db x.db && wait $! && "
                       "for db in x y; do sqlite3 $db.db 'SELECT count(*) FROM runs'; done");
        g_assert_cmpstr(box->out, ==, "2\n2\n");
    }
}

static void test_output_over_database(void) {
    g_autoptr(Sandbox) box = sandbox_new();
    project_write(box, ".");
    for (int attempt = 0; attempt < 2; attempt++) {
        sandbox_expect(box, 2, "clgauge run --filter spin/1000 --budget 0.01 --output results/clgauge.db");
        assert_contains(box->err, "it is a database");
        save_run(box, "results/clgauge.db", "2026-01-01T00:00:00Z");
    }
    sandbox_expect(box, 2, "ln -s results/clgauge.db link && clgauge report --output link");
    g_assert_cmpint(stored_number(box, "SELECT count(*) FROM runs"), ==, 2);
}

typedef struct {
    Verdict verdict;
    double factor, margin;
} Measured;

static Outcome *outcome_of(Measured measured) {
    g_autoptr(Run) run = sample_run(RUN_COMPARE);
    Row *row = sample_row(run, "row", 1000, 1000 * measured.factor, measured.verdict);
    Result *result = &row->results[METRIC_DEVICE];
    result->low = result->ratio * exp(-measured.margin);
    result->high = result->ratio * exp(measured.margin);
    row->threshold_pct = 2;
    return outcome_new(run, row);
}

static void test_confirmation(void) {
    const Measured slower = {VERDICT_SLOWER, 1.05, 0.01};
    const Measured faster = {VERDICT_FASTER, 0.95, 0.01};
    const Measured same = {VERDICT_SAME, 1, 0.005};
    const Measured vague = {VERDICT_UNSURE, 1.03, 0.1};
    const Measured large = {VERDICT_UNSURE, 1.4, 0.2};
    const struct {
        Measured runs[5];
        Verdict verdict;
    } cases[] = {
        {{same}, VERDICT_SAME},
        {{vague}, VERDICT_UNSURE},
        {{slower, slower}, VERDICT_SLOWER},
        {{slower, same}, VERDICT_SAME},
        {{faster, faster}, VERDICT_FASTER},
        {{slower, faster, same}, VERDICT_SAME},
        {{large, large}, VERDICT_SLOWER},
        {{{VERDICT_SLOWER, 1.03, 0.01}, vague, vague, vague}, VERDICT_UNSURE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = outcome_of(cases[i].runs[0]);
        for (const Measured *next = cases[i].runs + 1; next->factor > 0; next++) {
            g_assert_true(outcome_is_open(outcome, METRIC_DEVICE));
            g_autoptr(Outcome) again = outcome_of(*next);
            outcome_add(outcome, again);
        }
        g_assert_false(outcome_is_open(outcome, METRIC_DEVICE));
        g_assert_cmpint(outcome->figures[METRIC_DEVICE].verdict, ==, cases[i].verdict);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/history/chain", test_chain);
    g_test_add_func("/history/anchor", test_anchor);
    g_test_add_func("/history/machines", test_machines);
    g_test_add_func("/history/formats", test_formats);
    g_test_add_func("/history/import", test_import);
    g_test_add_func("/history/prune", test_prune);
    g_test_add_func("/history/prune-after-import", test_prune_after_import);
    g_test_add_func("/history/mutual-import", test_mutual_import);
    g_test_add_func("/history/output-over-database", test_output_over_database);
    g_test_add_func("/history/confirmation", test_confirmation);
    return g_test_run();
}
