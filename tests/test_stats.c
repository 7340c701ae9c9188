/* The statistics, against values from SciPy 1.10 and NumPy. */
#include <math.h>

#include "stats/estimate.h"
#include "stats/student.h"
#include "stats/summary.h"

#define assert_close(found, expected) g_assert_cmpfloat_with_epsilon((found) / (expected), 1, 1e-8)

static const double VALUES[] = {0.012, -0.004, 0.031, 0.007, 0.009, 0.25, 0.011, 0.002, 0.015, 0.006};
enum { COUNT = G_N_ELEMENTS(VALUES) };

static void test_tail(void) {
    /* t, degrees of freedom, scipy.stats.t.sf */
    static const double CASES[][3] = {
        {0, 5, 0.5},
        {0.5, 1, 0.3524163823495668},
        {1, 2, 0.21132486540518713},
        {2.776, 4, 0.0250113891599882},
        {-1.3, 7, 0.8826160823038114},
        {12.6, 4, 0.00011418754667943594},
        {40, 29, 3.1734386648646587e-27},
        {1.96, 400, 0.02534483515001378},
        {10000.0, 2, 4.9999999250000005e-09},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_close(student_tail(CASES[i][0], CASES[i][1]), CASES[i][2]);
    g_assert_cmpfloat(student_tail(INFINITY, 3), ==, 0);
}

static void test_critical(void) {
    /* alpha, degrees of freedom, scipy.stats.t.isf(alpha / 2) */
    static const double CASES[][3] = {
        {0.05, 1, 12.706204736432102}, {0.05, 4, 2.7764451051977996},      {0.05, 199, 1.9719565442493954},
        {0.1, 2, 2.9199855803555175},  {0.003 / 45, 5, 12.15287150583054}, {6e-07, 13, 9.002840682084916},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_close(student_critical(CASES[i][0], CASES[i][1]), CASES[i][2]);
}

static void test_quantiles(void) {
    double values[COUNT + 1] = {NAN};
    for (size_t i = 0; i < COUNT; i++)
        values[i + 1] = VALUES[i];
    g_assert_cmpuint(sort_numbers(values, COUNT + 1), ==, COUNT);
    Spread spread = spread_of(values, COUNT);
    assert_close(spread.median_ns, 0.01);
    assert_close(spread.iqr_ns, 0.01425 - 0.00625);
    g_assert_true(isnan(quantile(values, 0, 0.5)));
}

static void test_selection(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t count = 1; count < 200; count++) {
        double values[200];
        for (size_t i = 0; i < count; i++)
            values[i] = g_rand_int_range(random, 0, count % 2 ? 4 : 1000);
        double median = select_median(values, count);
        sort_numbers(values, count);
        g_assert_cmpfloat(median, ==, values[count / 2]);
    }
}

static void read_values(Reading readings[COUNT], double variance) {
    for (size_t i = 0; i < COUNT; i++)
        readings[i] = (Reading){VALUES[i], variance};
}

static void test_means(void) {
    Reading readings[COUNT];
    read_values(readings, 0);
    Estimate plain = estimate_weighted(VALUES, (double[COUNT]){3, 3, 3, 3, 3, 3, 3, 3, 3, 3}, COUNT);
    assert_close(plain.value, 0.0339);
    assert_close(plain.error, 0.024185601777366075); /* scipy.stats.sem */
    Estimate trimmed = estimate_robustly(readings, COUNT);
    assert_close(trimmed.value, 0.01); /* trim_mean(0.2), and ttest_ind(trim=0.2) against zeros */
    assert_close(trimmed.error, 0.0021416504538945345);
    g_assert_true(estimate_exceeds(trimmed, 0, 0.00549));
    g_assert_false(estimate_exceeds(trimmed, 0, 0.00548));
    g_assert_true(isnan(estimate_margin(estimate_robustly(readings, 1), 0.05)));
}

static void test_weights(void) {
    Reading readings[COUNT];
    read_values(readings, 1e-8);
    assert_close(estimate_robustly(readings, 7).error, 0.034367363097254106); /* scipy.stats.sem */
    /* From 8 rounds on: the same after numpy.clip, times 10 / 8 for the two values that it moves. */
    assert_close(estimate_robustly(readings, COUNT).value, 0.01180302);
    assert_close(estimate_robustly(readings, COUNT).error, 0.004339538115494934);
    readings[5].variance = 1e4;
    g_assert_cmpfloat_with_epsilon(estimate_robustly(readings, 7).value, 0.066 / 6, 1e-9);
    /* Rounds that agree by luck are no surer than their own pairs. */
    const Reading lucky[] = {{0.1, 4e-4}, {0.1, 4e-4}, {0.1, 4e-4}, {0.1, 4e-4}};
    assert_close(estimate_robustly(lucky, G_N_ELEMENTS(lucky)).error, 0.01);
}

static void test_pairs(void) {
    const double base[] = {900, 100, NAN, 100, 900, 100};
    const double head[] = {300, 200, 300, 200, 300, NAN};
    Pairs pairs = {base, head, G_N_ELEMENTS(base), 2, 0, 0};
    g_assert_cmpuint(pairs_read(&pairs, PART_ALL).pairs, ==, 4);
    assert_close(pairs_read(&pairs, PART_FIRST).typical.value, log(3));
    assert_close(pairs_read(&pairs, PART_SETTLED).typical.value, log(0.5));
    const double lattice[] = {190, 191, 191, 200, 201, 220};
    g_assert_cmpfloat(smallest_step_ns(lattice, G_N_ELEMENTS(lattice)), ==, 10);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stats/tail", test_tail);
    g_test_add_func("/stats/critical", test_critical);
    g_test_add_func("/stats/quantiles", test_quantiles);
    g_test_add_func("/stats/selection", test_selection);
    g_test_add_func("/stats/means", test_means);
    g_test_add_func("/stats/weights", test_weights);
    g_test_add_func("/stats/pairs", test_pairs);
    return g_test_run();
}
