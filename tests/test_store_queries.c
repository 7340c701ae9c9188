/* Runs the SQL of docs/database.md in the sqlite3 shell. */
#include <math.h>

#include "store/store.h"
#include "support/sandbox.h"

enum { RUNS = 21 };

static void add_saxpy(Run *run) {
    Row *row = run_add_row(run, "saxpy/default/Float32/1048576");
    row->bytes[SIDE_HEAD] = 500;
    row->results[METRIC_DEVICE] =
        (Result){{{100, 4}, {125, 5}}, 0.8, 0.7, 0.9, VERDICT_SLOWER, CLAUSE_UNKNOWN, NULL};
    Round *round = row_add_round(row, 3);
    round->pairs = 2;
    round->log_ratio[METRIC_DEVICE] = -0.25;
    g_array_append_vals(round->samples_ns[SIDE_BASE][METRIC_DEVICE], ((double[]){100, NAN}), 2);
    g_array_append_vals(round->samples_ns[SIDE_HEAD][METRIC_DEVICE], ((double[]){124, 126}), 2);
}

static void add_fault(Run *run) {
    Check *check = check_new("scale", SIDE_HEAD);
    g_ptr_array_add(run->checks, check);
    Fault *fault =
        check_add_fault(check, FAULT_OUT_OF_BOUNDS, "y", reason_quoting(REASON_TEXT, "before the start"));
    fault->has_index = TRUE;
    fault->index = -1;
    check_add_fault(check, FAULT_CRASH, NULL, reason_quoting(REASON_TEXT, "died"));
}

static void fill_database(const char *path) {
    g_autoptr(Store) store = store_open(path, STORE_WRITE, NULL);
    for (int i = 0; i < RUNS; i++) {
        g_autoptr(Run) run = run_new(RUN_COMPARE);
        run->sides[SIDE_HEAD].commit = g_strdup("c54509b0123");
        run->sides[SIDE_HEAD].device = g_strdup("cpu");
        add_saxpy(run);
        row_add_phase(run_add_row(run, "time_to_load"), "context")->result.spread[SIDE_HEAD].median_ns =
            2.5e6;
        add_fault(run);
        g_assert_true(store_save(store, run, NULL));
    }
}

static void query(Sandbox *box, const char *sql) {
    sandbox_write(box, "query.sql", sql);
    sandbox_expect(box, 0, "sqlite3 -init /dev/null -bail db < query.sql");
}

static void test_documented_queries(void) {
    static const char *const OUTPUT_STARTS[] = {
        "saxpy/default/Float32/1048576|0.8\n",
        "1|c54509b|cpu|125.0|0.8\n2|",
        "3|2|-0.25\n",
        "3|0|100|124\n3|1||126\n",
        "context|2.5\n",
        "1|scale|head|out-of-bounds|y|-1\n1|scale|head|crash||\n2|",
        "",
    };
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *path = sandbox_path(box, "db");
    fill_database(path);
    g_autofree char *page = NULL;
    g_assert_true(g_file_get_contents(SOURCE_DIR "/docs/database.md", &page, NULL, NULL));
    g_auto(GStrv) blocks = g_strsplit(page, "```sql", -1);
    g_assert_cmpuint(g_strv_length(blocks), ==, G_N_ELEMENTS(OUTPUT_STARTS) + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(OUTPUT_STARTS); i++) {
        g_auto(GStrv) parts = g_strsplit(blocks[i + 1], "```", 2);
        query(box, parts[0]);
        g_autofree char *start = g_strndup(box->out, strlen(OUTPUT_STARTS[i]));
        g_assert_cmpstr(start, ==, OUTPUT_STARTS[i]);
    }
    query(box,
          "SELECT min(run_id), max(head_gb_per_s) FROM results; SELECT count(DISTINCT run_id) FROM samples;");
    g_assert_cmpstr(box->out, ==, "2|4.0\n20\n");
    query(box, "DELETE FROM runs;");
    sandbox_expect(box, 0, "sqlite3 -init /dev/null db .dump | grep ^INSERT");
    g_assert_cmpstr(box->out, ==, "INSERT INTO sqlite_sequence VALUES('runs',21);\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/documented-queries", test_documented_queries);
    return g_test_run();
}
