/* The scheduler and the rule together, on a scripted machine: false alarms, power, and every known trap. */
#include <math.h>

#include "report/wording.h"
#include "support/sandbox.h"
#include "support/scripted.h"

typedef struct {
    guint verdicts[VERDICT_COUNT]; /* of all rows */
    guint rows, covered, alarmed_tables;
    double mean_ratio, longest_s;
    double widest; /* half of an interval */
} Tally;

static Tally tally_of(Script script, guint tables) {
    Tally tally = {0};
    for (script.seed = 1; script.seed <= tables; script.seed++) {
        g_autoptr(Run) run = scripted_run(&script);
        guint alarms = tally.verdicts[VERDICT_FASTER] + tally.verdicts[VERDICT_SLOWER];
        for (guint i = 0; i < run->rows->len; i++, tally.rows++) {
            const Result *result = &((const Row *)run->rows->pdata[i])->results[METRIC_DEVICE];
            double truth = 1 / (1 + script.rows[i % script.kinds].slowdown);
            tally.verdicts[result->verdict]++;
            tally.covered += result->low <= truth && truth <= result->high;
            tally.widest = fmax(tally.widest, (result->high - result->low) / 2);
            tally.mean_ratio += result->ratio / tables / script.count;
        }
        tally.alarmed_tables += tally.verdicts[VERDICT_FASTER] + tally.verdicts[VERDICT_SLOWER] > alarms;
        tally.longest_s = fmax(tally.longest_s, run->elapsed_s);
    }
    g_test_message("faster %u, slower %u, same %u, unsure %u; covered %u; ratio %.4f; at most %.2f s",
                   tally.verdicts[VERDICT_FASTER], tally.verdicts[VERDICT_SLOWER],
                   tally.verdicts[VERDICT_SAME], tally.verdicts[VERDICT_UNSURE], tally.covered,
                   tally.mean_ratio, tally.longest_s);
    return tally;
}

static Tally tally_of_one(Behaviour row, guint tables) {
    return tally_of((Script){.rows = &row, .kinds = 1, .count = 1}, tables);
}

static void test_unchanged_tables(void) {
    static const Behaviour ROWS[] = {
        {.base_ns = 1e5, .noise = 0.03, .round_noise = 0.004, .outliers = 0.05},
        {.base_ns = 4e5, .noise = 0.01, .round_noise = 0.002, .outliers = 0.02},
        {.base_ns = 2e4, .noise = 0.1, .round_noise = 0.005, .outliers = 0.1},
    };
    Tally tally = tally_of((Script){.rows = ROWS, .kinds = G_N_ELEMENTS(ROWS), .count = 45}, 30);
    g_assert_cmpuint(tally.alarmed_tables, ==, 0);
    g_assert_cmpfloat(tally.covered, >=, 0.93 * tally.rows);
    g_assert_cmpuint(tally.verdicts[VERDICT_UNSURE], <=, 2 * 30);
    g_assert_cmpfloat(tally.longest_s, <, scripted_default_seconds(&(Script){.count = 45}) + 2.1);
}

/* Noise far above the threshold keeps a row open, so it is tested after every round that the budget allows.
 */
static void test_repeated_looks(void) {
    Tally tally =
        tally_of_one((Behaviour){.base_ns = 1e6, .noise = 0.1, .round_noise = 0.15, .outliers = 0.1}, 1000);
    g_assert_cmpuint(tally.alarmed_tables, <=, 10);
    g_assert_cmpfloat(tally.covered, >=, 0.93 * tally.rows);
}

static void test_one_slower_row(void) {
    Behaviour rows[45];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        rows[i] = (Behaviour){.base_ns = 2e5,
                              .slowdown = i == 7 ? 0.03 : 0,
                              .noise = 0.03,
                              .round_noise = 0.005,
                              .outliers = 0.05};
    Tally tally = tally_of((Script){.rows = rows, .kinds = 45, .count = 45}, 20);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], >=, 19);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, tally.alarmed_tables);
    g_assert_cmpuint(tally.verdicts[VERDICT_FASTER], ==, 0);
}

static void test_one_percent(void) {
    Behaviour row = {.base_ns = 4e5, .slowdown = 0.01, .noise = 0.01, .round_noise = 0.001, .outliers = 0.03};
    Tally tally = tally_of((Script){.rows = &row, .kinds = 1, .count = 1, .threshold_pct = 0.5}, 40);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 40);
    g_assert_cmpfloat_with_epsilon(tally.mean_ratio, 1 / 1.01, 0.0005);
}

static void test_faster(void) {
    Tally tally = tally_of_one((Behaviour){.base_ns = 1e5, .slowdown = -0.1, .noise = 0.05}, 20);
    g_assert_cmpuint(tally.verdicts[VERDICT_FASTER], ==, 20);
}

static void test_carry_over(void) {
    Behaviour row = {.base_ns = 1e4, .slowdown = 0.4, .noise = 0.05, .outliers = 0.05, .carry_over = 0.9};
    Tally reversed = tally_of_one(row, 30);
    g_assert_cmpuint(reversed.verdicts[VERDICT_SLOWER], ==, 30);
    g_assert_cmpfloat_with_epsilon(reversed.mean_ratio, 1 / 1.4, 0.01);
    /* The base's penalty hides the head's slowdown from short blocks. */
    row.slowdown = 0.075;
    row.carry_over = 0.1;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SLOWER], ==, 30);
    row.slowdown = 0;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], ==, 30);
}

static void test_coarse_timer(void) {
    Behaviour row = {.base_ns = 8000, .slowdown = 0.03, .noise = 0.01, .step_ns = 1000};
    Tally tally = tally_of_one(row, 30);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 30);
    g_assert_cmpfloat_with_epsilon(tally.mean_ratio, 1 / 1.03, 0.003);
    Behaviour hidden = {
        .base_ns = 1000, .slowdown = 0.03, .noise = 0.01, .step_ns = 83.33, .hides_step = TRUE};
    g_assert_cmpuint(tally_of_one(hidden, 30).verdicts[VERDICT_SLOWER], ==, 30);
    row.slowdown = 0;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], ==, 30);
}

static void test_under_four_steps(void) {
    Behaviour row = {.base_ns = 2500, .slowdown = 0.2, .step_ns = 1000};
    g_autoptr(Run) run = scripted_run(&(Script){.rows = &row, .kinds = 1, .count = 1});
    const Result *results = ((const Row *)run->rows->pdata[0])->results;
    g_assert_cmpint(results[METRIC_DEVICE].verdict, ==, VERDICT_UNSURE);
    g_autofree char *note = reasons_describe(results[METRIC_DEVICE].notes);
    assert_contains(note, "steps of 1000 ns; try --metric wall");
    g_assert_null(results[METRIC_WALL].notes);
}

static void test_few_nanoseconds(void) {
    Behaviour row = {.base_ns = 250, .slowdown = 0.05, .noise = 0.02};
    g_assert_cmpuint(tally_of_one(row, 5).verdicts[VERDICT_UNSURE], ==, 5);
    row.slowdown = 0.15;
    g_assert_cmpuint(tally_of_one(row, 5).verdicts[VERDICT_SLOWER], ==, 5);
}

static void test_some_launches(void) {
    Behaviour row = {.base_ns = 4e5, .noise = 0.02, .outliers = 0.02, .slow_share = 0.1};
    Tally alone = tally_of_one(row, 40);
    g_assert_cmpuint(alone.verdicts[VERDICT_SLOWER], >=, 38);
    g_assert_cmpuint(alone.verdicts[VERDICT_SAME], ==, 0);
    g_assert_cmpfloat_with_epsilon(alone.mean_ratio, 1 / 1.1, 0.015);
    Behaviour rows[45];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        rows[i] =
            (Behaviour){.base_ns = 4e5, .noise = 0.02, .outliers = 0.02, .slow_share = i == 3 ? 0.1 : 0};
    Tally table = tally_of((Script){.rows = rows, .kinds = 45, .count = 45}, 20);
    g_assert_cmpuint(table.verdicts[VERDICT_SLOWER], >=, 18);
}

/* The first rounds have only four pairs of such launches each. */
static void test_some_long_launches(void) {
    Behaviour row = {.base_ns = 5e6, .noise = 0.01, .outliers = 0.01, .slow_every = 10};
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SLOWER], ==, 30);
    row.slow_every = 0;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], ==, 30);
    row.slow_share = 0.1;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], <=, 1);
    row.base_ns = 5e7;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], <=, 2);
    row = (Behaviour){.base_ns = 1.4e8, .noise = 0.005, .slow_every = 10};
    g_assert_cmpuint(tally_of_one(row, 10).verdicts[VERDICT_SAME], ==, 0);
}

static void test_gain_that_hides_a_loss(void) {
    Behaviour row = {.base_ns = 3e6, .slowdown = -0.04, .noise = 0.005, .outliers = 0.005, .slow_every = 10};
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SLOWER], >=, 28);
    row.slow_every = 0;
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_FASTER], ==, 30);
}

static void test_rare_and_very_slow_launches(void) {
    Behaviour row = {.base_ns = 2e4, .noise = 0.02, .outliers = 0.02, .slow_share = 0.02, .slow_factor = 20};
    Tally tally = tally_of_one(row, 30);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 30);
    g_assert_cmpfloat_with_epsilon(tally.mean_ratio, 1 / 1.38, 0.03);
}

/* Like a GPU's: short launches that scatter widely, in processes that are slow to start. */
static void test_spare_time_narrows(void) {
    Behaviour row = {.base_ns = 7e3, .noise = 0.14, .round_noise = 0.003, .outliers = 0.1, .step_ns = 32};
    Tally tally = tally_of((Script){.rows = &row, .kinds = 1, .count = 10, .start_up_s = 0.3}, 2);
    g_assert_cmpuint(tally.verdicts[VERDICT_SAME], ==, tally.rows);
    g_assert_cmpfloat(tally.widest, <, 0.007);
}

/* Where its code lands moves the shortest kernel by a few percent in each process. */
static void test_processes_differ(void) {
    Behaviour row = {.base_ns = 270, .noise = 0.05, .round_noise = 0.05};
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], >=, 20);
    row = (Behaviour){.base_ns = 270, .noise = 0.05, .round_noise = 0.005, .odd_rounds = 0.1};
    g_assert_cmpuint(tally_of_one(row, 30).verdicts[VERDICT_SAME], >=, 27);
}

static void test_long_kernels(void) {
    Behaviour row = {.base_ns = 3e9, .slowdown = 0.1, .noise = 0.01};
    Tally slower = tally_of_one(row, 30);
    g_assert_cmpuint(slower.verdicts[VERDICT_SLOWER], ==, 30);
    g_assert_cmpfloat(slower.longest_s, <, 80);
    row.slowdown = 0;
    Tally same = tally_of_one(row, 30);
    g_assert_cmpuint(same.verdicts[VERDICT_SAME], >=, 29);
    g_assert_cmpuint(same.alarmed_tables, ==, 0);
}

static void test_hundredfold(void) {
    for (int power = 4; power <= 7; power++) {
        Tally tally = tally_of_one((Behaviour){.base_ns = pow(10, power), .slowdown = 99, .noise = 0.05}, 10);
        g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 10);
        g_assert_cmpfloat_with_epsilon(tally.mean_ratio, 0.01, 0.0005);
        g_assert_cmpfloat(tally.longest_s, <, 20);
    }
}

static void test_firm_budget(void) {
    Behaviour row = {.base_ns = 2e5, .noise = 0.1, .round_noise = 0.2};
    g_assert_cmpfloat(tally_of((Script){.rows = &row, .kinds = 1, .count = 45, .budget_s = 1}, 5).longest_s,
                      <, 1.05);
    row.base_ns = 2e9;
    g_assert_cmpfloat(tally_of((Script){.rows = &row, .kinds = 1, .count = 1, .budget_s = 20}, 5).longest_s,
                      <, 22);
}

static Tally tally_within(Behaviour row, double budget_s, guint tables) {
    return tally_of((Script){.rows = &row, .kinds = 1, .count = 1, .budget_s = budget_s}, tables);
}

static void test_short_budget(void) {
    Behaviour row = {.base_ns = 1e6, .slowdown = 99, .noise = 0.1};
    g_assert_cmpuint(tally_within(row, 0.1, 20).verdicts[VERDICT_SLOWER], ==, 20);
    row.base_ns = 1e8;
    row.slowdown = -0.99;
    g_assert_cmpuint(tally_within(row, 0.1, 20).verdicts[VERDICT_FASTER], ==, 20);
    row = (Behaviour){.base_ns = 1e5, .slowdown = 0.5, .noise = 0.05, .outliers = 0.05};
    g_assert_cmpuint(tally_within(row, 0.2, 20).verdicts[VERDICT_SLOWER], ==, 20);
    row = (Behaviour){.base_ns = 2e7, .slowdown = 1, .noise = 0.01};
    g_assert_cmpuint(tally_within(row, 2, 20).verdicts[VERDICT_SLOWER], ==, 20);
    /* One round of four pairs, in which half the launches are preempted. */
    row = (Behaviour){.base_ns = 2e7, .noise = 0.3, .round_noise = 0.3, .outliers = 0.5};
    g_assert_cmpuint(tally_within(row, 0.1, 1000).alarmed_tables, ==, 0);
}

static void test_many_rows(void) {
    Behaviour row = {.base_ns = 1e5, .noise = 0.03, .round_noise = 0.005, .outliers = 0.05};
    Tally tally = tally_of((Script){.rows = &row, .kinds = 1, .count = 500}, 2);
    g_assert_cmpuint(tally.alarmed_tables, ==, 0);
    g_assert_cmpuint(tally.verdicts[VERDICT_UNSURE], <, 20);
    g_assert_cmpfloat(tally.longest_s, <, 50);
}

static const Behaviour ON_A_BUSY_MACHINE = {
    .base_ns = 2e4, .noise = 0.2, .round_noise = 0.03, .outliers = 0.1, .starved = 0.001};

/* `-m slow` makes this the figure of docs/method.md. The budgets allow from one round to several. */
static void test_large_table_under_load(void) {
    static const double BUDGETS_S[] = {0.01, 6, 12, 30};
    guint tables = g_test_slow() ? 100 : 3;
    for (size_t i = 0; i < G_N_ELEMENTS(BUDGETS_S); i++) {
        Script script = {.rows = &ON_A_BUSY_MACHINE, .kinds = 1, .count = 3000, .budget_s = BUDGETS_S[i]};
        g_assert_cmpuint(tally_of(script, tables).alarmed_tables, <=, tables / 100);
    }
}

static void test_second_look(void) {
    Behaviour rows[300];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        rows[i] = ON_A_BUSY_MACHINE;
    rows[7].slowdown = 30;
    Tally tally = tally_of((Script){.rows = rows, .kinds = 300, .count = 300, .budget_s = 0.01}, 10);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 10);
    g_assert_cmpuint(tally.alarmed_tables, ==, 10);
}

/* A load on a busy machine has a dozen noisy pairs by the end of its budget, which often leave a doubt. */
static void test_noise_alone_is_rarely_a_doubt(void) {
    Behaviour row = {.base_ns = 4e8, .noise = 0.2};
    guint doubts = 0;
    for (guint32 seed = 1; seed <= 400; seed++) {
        g_autoptr(Run) run = scripted_run(&(Script){&row, 1, 1, 5, .seed = seed, .kind = SCRIPT_PROGRAM});
        doubts += reasons_find(((const Row *)run->rows->pdata[0])->results[METRIC_DEVICE].notes,
                               REASON_UNDECIDED) != NULL;
    }
    g_test_message("%u doubts", doubts);
    g_assert_cmpuint(doubts, <=, 400 / 20);
}

static const Row *first_row(const Run *run) {
    return run->rows->pdata[0];
}

static void test_program_rounds(void) {
    static const struct {
        Behaviour row;
        double budget_s;
        guint rounds;
    } CASES[] = {
        {{.base_ns = 1e8, .noise = 0.002}, 0, 6}, /* decided, though its phase is not */
        {{.base_ns = 3e9, .noise = 0.002}, 0, 6}, /* the default budget yields to the first rounds */
        {{.base_ns = 3e9, .noise = 0.3}, 0, 12},  /* and, for an open row, to a few more */
        {{.base_ns = 1e6, .noise = 0.9}, 0, 200},   {{.base_ns = 1e9, .noise = 0.002}, 7, 3},
        {{.base_ns = 1e9, .noise = 0.002}, 0.1, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Run) run = scripted_run(
            &(Script){&CASES[i].row, 1, 1, 5, CASES[i].budget_s, .seed = 1, .kind = SCRIPT_PROGRAM});
        g_assert_cmpuint(first_row(run)->rounds->len, ==, CASES[i].rounds);
        g_assert_cmpuint(first_row(run)->phases->len, ==, 1);
        g_assert_true(first_row(run)->is_process);
    }
}

/* The open row keeps the program running, and the others get its runs too. */
static void test_program_feeds_several_rows(void) {
    static const Behaviour ROWS[] = {{.base_ns = 2e7, .noise = 0.005},
                                     {.base_ns = 2e7, .noise = 0.06, .slowdown = 0.12}};
    Script script = {ROWS, 2, 2, 5, .seed = 1, .kind = SCRIPT_PROGRAM};
    g_autoptr(Run) run = scripted_run(&script);
    g_assert_cmpuint(first_row(run)->rounds->len, >, 6);
    g_assert_cmpuint(first_row(run)->rounds->len, ==, ((const Row *)run->rows->pdata[1])->rounds->len);
    Tally tally = tally_of(script, 50);
    g_assert_cmpuint(tally.verdicts[VERDICT_SAME], ==, 50);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], >=, 48);
}

static void test_program_false_alarms(void) {
    Behaviour row = {.base_ns = 1e7, .noise = 0.15, .outliers = 0.1};
    g_assert_cmpuint(tally_of((Script){&row, 1, 4, 5, .kind = SCRIPT_PROGRAM}, 100).alarmed_tables, <=, 1);
}

/* Waking the other process costs both sides the same, which would make any ratio look smaller. */
static void test_split_sides(void) {
    Behaviour row = {.base_ns = 5e4, .slowdown = 0.1, .noise = 0.02, .round_noise = 0.01, .switch_ns = 5e4};
    Tally tally = tally_of((Script){&row, 1, 1, 5, .kind = SCRIPT_SPLIT}, 30);
    g_assert_cmpuint(tally.verdicts[VERDICT_SLOWER], ==, 30);
    g_assert_cmpfloat_with_epsilon(tally.mean_ratio, 1 / 1.1, 0.004);
}

/* Both sides are quicker than the host enqueues them, so only a lead-in shows the change. */
static void test_lead_in(void) {
    Behaviour row = {.base_ns = 4e3, .slowdown = 0.2, .noise = 0.01, .host_ns = 24e3};
    for (ScriptKind kind = SCRIPT_KERNELS; kind <= SCRIPT_SPLIT; kind++) {
        g_autoptr(Run) run = scripted_run(&(Script){&row, 1, 1, .seed = 1, .kind = kind});
        const Result *results = first_row(run)->results;
        g_assert_cmpint(results[METRIC_DEVICE].verdict, ==, VERDICT_SLOWER);
        g_assert_cmpfloat_with_epsilon(results[METRIC_DEVICE].ratio, 1 / 1.2, 0.005);
        g_assert_cmpfloat_with_epsilon(results[METRIC_WALL].spread[SIDE_HEAD].median_ns, 39e3, 500);
    }
}

/* By itself only the base is quick enough to be led.  */
static void test_lead_in_is_shared(void) {
    Behaviour row = {.base_ns = 4.8e5, .slowdown = 0.03, .noise = 0.001, .host_ns = 4.7e5};
    g_autoptr(Run) run = scripted_run(&(Script){&row, 1, 1, .seed = 1, .kind = SCRIPT_SPLIT});
    const Round *round = first_row(run)->rounds->pdata[0];
    /* A led sample has a run for each metric, so the two no longer differ by a constant. */
    for (Side side = 0; side < SIDE_COUNT; side++) {
        double device_ns = g_array_index(round->samples_ns[side][METRIC_DEVICE], double, 0);
        g_assert_cmpfloat(
            fabs(g_array_index(round->samples_ns[side][METRIC_WALL], double, 0) - device_ns - 15e3), >, 2);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schedule/unchanged-tables", test_unchanged_tables);
    g_test_add_func("/schedule/repeated-looks", test_repeated_looks);
    g_test_add_func("/schedule/one-slower-row", test_one_slower_row);
    g_test_add_func("/schedule/one-percent", test_one_percent);
    g_test_add_func("/schedule/faster", test_faster);
    g_test_add_func("/schedule/carry-over", test_carry_over);
    g_test_add_func("/schedule/coarse-timer", test_coarse_timer);
    g_test_add_func("/schedule/under-four-steps", test_under_four_steps);
    g_test_add_func("/schedule/few-nanoseconds", test_few_nanoseconds);
    g_test_add_func("/schedule/some-launches", test_some_launches);
    g_test_add_func("/schedule/some-long-launches", test_some_long_launches);
    g_test_add_func("/schedule/gain-that-hides-a-loss", test_gain_that_hides_a_loss);
    g_test_add_func("/schedule/rare-and-very-slow-launches", test_rare_and_very_slow_launches);
    g_test_add_func("/schedule/spare-time-narrows", test_spare_time_narrows);
    g_test_add_func("/schedule/processes-differ", test_processes_differ);
    g_test_add_func("/schedule/long-kernels", test_long_kernels);
    g_test_add_func("/schedule/hundredfold", test_hundredfold);
    g_test_add_func("/schedule/firm-budget", test_firm_budget);
    g_test_add_func("/schedule/short-budget", test_short_budget);
    g_test_add_func("/schedule/large-table-under-load", test_large_table_under_load);
    g_test_add_func("/schedule/second-look", test_second_look);
    g_test_add_func("/schedule/noise-alone-is-rarely-a-doubt", test_noise_alone_is_rarely_a_doubt);
    g_test_add_func("/schedule/many-rows", test_many_rows);
    g_test_add_func("/schedule/program-rounds", test_program_rounds);
    g_test_add_func("/schedule/program-feeds-several-rows", test_program_feeds_several_rows);
    g_test_add_func("/schedule/program-false-alarms", test_program_false_alarms);
    g_test_add_func("/schedule/split-sides", test_split_sides);
    g_test_add_func("/schedule/lead-in", test_lead_in);
    g_test_add_func("/schedule/lead-in-is-shared", test_lead_in_is_shared);
    return g_test_run();
}
