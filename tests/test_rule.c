/* The rule by itself: for each clause, rounds that it decides, and what it then advises. */
#include "stats/rule.h"

/* Rounds that all read alike, but for `scatter` up and down in turn. Figures are log ratios, base over head.
 */
typedef struct {
    guint short_rounds, long_rounds;
    double typical, average, scatter;
    double gap;
    gboolean settled_only;
    Observations seen;
    /* What the rule should say: */
    Clause clause;
    Verdict verdict;
    Need need;
} Example;

static const Example EXAMPLES[] = {
    {6, 0, 0, 0, 0.001, .seen.obstacle = VERDICT_FAILED, .clause = CLAUSE_OBSTACLE, VERDICT_FAILED,
     NEED_NOTHING},
    {0, 2, -0.1, -0.1, 0.001, .settled_only = TRUE, .clause = CLAUSE_FEW_LONG_BLOCKS, VERDICT_UNSURE,
     NEED_CLEARING},
    {3, 3, 0, -0.1, 0.001, .clause = CLAUSE_MEANS_CHANGED, VERDICT_SLOWER, NEED_NOTHING},
    {3, 3, 0, -0.021, 0.008, .clause = CLAUSE_MEANS_SUSPECT, VERDICT_UNSURE, NEED_OVERTIME},
    {3, 3, 0.06, -0.01, 0.001, .clause = CLAUSE_MEANS_DISAGREE, VERDICT_UNSURE, NEED_PAIRS},
    {3, 3, -0.05, -0.05, 0.001, .clause = CLAUSE_CHANGED, VERDICT_SLOWER, NEED_NOTHING},
    {3, 3, 0.2, 0.2, 0.001, .clause = CLAUSE_CHANGED, VERDICT_FASTER, NEED_NOTHING},
    {6, 0, 0, -0.05, 0.04, .clause = CLAUSE_MEANS_LEAN, VERDICT_UNSURE, NEED_PAIRS},
    {6, 0, 0.005, 0.005, 0.001, .clause = CLAUSE_WITHIN_THRESHOLD, VERDICT_SAME, NEED_NOTHING},
    {6, 0, 0, 0, 0.01, .clause = CLAUSE_WITHIN_THRESHOLD, VERDICT_SAME, NEED_SPARE_TIME},
    {3, 3, -0.025, -0.025, 0.008, .clause = CLAUSE_PROBABLY_CHANGED, VERDICT_UNSURE, NEED_OVERTIME},
    {6, 0, 0, 0, 0.05, .clause = CLAUSE_WIDE_INTERVAL, VERDICT_UNSURE, NEED_ROUNDS},
    {6, 0, -0.05, -0.05, 0.001, .clause = CLAUSE_UNCONFIRMED, VERDICT_UNSURE, NEED_OVERTIME},
    {1, 0, -3, -3, 0, -2.9, .clause = CLAUSE_UNCONFIRMED, VERDICT_UNSURE, NEED_SECOND_LOOK},
    {2, 0, -3, -3, 0.05, -2.9, .clause = CLAUSE_GLARING, VERDICT_SLOWER, NEED_ROUNDS},
    {3, 3, -0.05, -0.05, 0.001, .seen.is_too_coarse = TRUE, .clause = CLAUSE_COARSE_TIMER, VERDICT_UNSURE,
     NEED_NOTHING},
    {3, 3, -0.05, -0.05, 0.001, .seen.base_ns = 400, .clause = CLAUSE_TOO_SMALL, VERDICT_UNSURE,
     NEED_NOTHING},
    {3, 3, 0.2, 0.2, 0.001, .seen.caveats.does_other_work = TRUE, .clause = CLAUSE_OTHER_WORK, VERDICT_UNSURE,
     NEED_NOTHING},
    {3, 3, 0, 0, 0.001, .seen.caveats.does_other_work = TRUE, .clause = CLAUSE_OTHER_WORK, VERDICT_UNSURE,
     NEED_NOTHING},
    {3, 3, -0.2, -0.2, 0.001, .seen.caveats = {.does_other_work = TRUE, .is_unproved = TRUE},
     .clause = CLAUSE_CHANGED, VERDICT_SLOWER, NEED_NOTHING},
    {3, 3, -0.2, -0.2, 0.001, .seen.caveats = {.does_other_work = TRUE, .is_larger = TRUE},
     .clause = CLAUSE_OTHER_WORK, VERDICT_UNSURE, NEED_NOTHING},
    {3, 3, 0.2, 0.2, 0.001, .seen.caveats.is_unproved = TRUE, .clause = CLAUSE_UNPROVED, VERDICT_UNSURE,
     NEED_NOTHING},
    {0, 0, .seen.lacks_timestamps = TRUE, .clause = CLAUSE_NO_TIMESTAMPS, VERDICT_UNSURE, NEED_NOTHING},
};

static Decision decide(const Example *example, Rule rule) {
    Evidence rounds[6];
    Observations seen = example->seen;
    seen.rounds = rounds;
    seen.count = example->short_rounds + example->long_rounds;
    seen.base_ns = seen.base_ns > 0 ? seen.base_ns : 1e6;
    for (guint i = 0; i < seen.count; i++) {
        double off = i % 2 ? example->scatter : -example->scatter;
        Readings readings = {{example->typical + off, 1e-8},
                             {example->average + off, example->average + off},
                             example->gap,
                             200};
        rounds[i] = (Evidence){readings, readings, {off, 1e-8}, i < example->short_rounds, seen.base_ns};
    }
    rule.settled_only = example->settled_only;
    return rule_decide(&rule, &seen);
}

static void test_each_clause(void) {
    for (const Example *example = EXAMPLES; example < EXAMPLES + G_N_ELEMENTS(EXAMPLES); example++) {
        Decision decision = decide(example, (Rule){2, 10, .has_base = TRUE});
        g_assert_cmpstr(CLAUSE_NAMES[decision.clause], ==, CLAUSE_NAMES[example->clause]);
        g_assert_cmpint(decision.verdict, ==, example->verdict);
        g_assert_cmpint(decision.advice.need, ==, example->need);
        if (example->clause == CLAUSE_UNCONFIRMED || example->clause == CLAUSE_FEW_LONG_BLOCKS)
            g_assert_true(decision.advice.long_blocks);
    }
}

static void test_plain_run(void) {
    Decision decision = decide(&(Example){0}, (Rule){2, 10, .has_base = FALSE});
    g_assert_cmpint(decision.clause, ==, CLAUSE_NO_BASE);
    g_assert_cmpint(decision.verdict, ==, VERDICT_NONE);
}

static void test_rows_share_the_false_alarms(void) {
    Example example = {3, 3, -0.04, -0.04, .scatter = 0.006};
    g_assert_cmpint(decide(&example, (Rule){2, 1, .has_base = TRUE}).verdict, ==, VERDICT_SLOWER);
    g_assert_cmpint(decide(&example, (Rule){2, 1000, .has_base = TRUE}).verdict, ==, VERDICT_UNSURE);
}

static void test_glaring_follows_the_table(void) {
    static const struct {
        guint rows, rounds;
        double base_ns;
        Verdict verdict;
    } CASES[] = {{5, 1, 1e4, VERDICT_SLOWER},     {6, 1, 1e4, VERDICT_UNSURE},
                 {3000, 1, 1e4, VERDICT_UNSURE},  {3000, 2, 1e4, VERDICT_SLOWER},
                 {30000, 2, 1e4, VERDICT_UNSURE}, {3000, 1, 1e8, VERDICT_SLOWER}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Example example = {CASES[i].rounds, 0, -3, -3, 0.05, -2.9, .seen.base_ns = CASES[i].base_ns};
        Decision decision = decide(&example, (Rule){2, CASES[i].rows, .has_base = TRUE});
        g_assert_cmpint(decision.verdict, ==, CASES[i].verdict);
        g_assert_cmpint(decision.advice.need == NEED_SECOND_LOOK, ==, CASES[i].verdict == VERDICT_UNSURE);
    }
}

static void test_which_unsure_rows_are_doubts(void) {
    static const struct {
        Example example;
        gboolean is_doubt;
    } CASES[] = {{{6, 0, 0, 0, .scatter = 0.05}, FALSE},
                 {{6, 0, 0.15, 0.15, .scatter = 0.3}, FALSE},
                 {{6, 0, -0.1, -0.1, .scatter = 0.2}, TRUE},
                 {{6, 0, -0.1, -0.1, .scatter = 0.2, .seen.caveats.is_unchanged = TRUE}, FALSE},
                 {{1, 0, -0.05, .average = -0.05}, FALSE},
                 {{1, 0, -0.7, .average = -0.7}, TRUE}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Decision decision = decide(&CASES[i].example, (Rule){2, 10, .has_base = TRUE});
        g_assert_cmpint(decision.verdict, ==, VERDICT_UNSURE);
        g_assert_cmpint(decision.may_be_slower, ==, CASES[i].is_doubt);
        g_assert_cmpint(decision.advice.need == NEED_CLEARING, ==, CASES[i].is_doubt);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rule/each-clause", test_each_clause);
    g_test_add_func("/rule/plain-run", test_plain_run);
    g_test_add_func("/rule/rows-share-the-false-alarms", test_rows_share_the_false_alarms);
    g_test_add_func("/rule/glaring-follows-the-table", test_glaring_follows_the_table);
    g_test_add_func("/rule/which-unsure-rows-are-doubts", test_which_unsure_rows_are_doubts);
    return g_test_run();
}
