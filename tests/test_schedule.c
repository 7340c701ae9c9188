/* The scheduler and the rule together, on a scripted machine: false alarms, power, and every known trap. */
#include <math.h>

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
    g_assert_cmpfloat(tally.longest_s, <, schedule_default_seconds(45) + 2.1);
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
    assert_contains(results[METRIC_DEVICE].note, "steps of 1000 ns; try --metric wall");
    g_assert_null(results[METRIC_WALL].note);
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
    g_test_add_func("/schedule/many-rows", test_many_rows);
    return g_test_run();
}
