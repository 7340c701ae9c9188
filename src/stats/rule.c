#include "stats/rule.h"

#include <math.h>

/* The table's chance of a false alarm is 0.01. A row is tested again after each round, so each test gets
 * these levels divided by the rounds so far as well as by the rows. */
static const double TYPICAL_ALPHA = 0.005;
static const double AVERAGE_ALPHA = 0.004;
/* A change in the means is looked for until one of this size is unlikely. */
static const double NOTABLE_AVERAGE = 0.09;
static const double RULED_OUT_ERRORS = 2.5;
/* Spare time goes to an interval whose half is wider than this part of the threshold. */
static const double WIDE_MARGIN = 1.0 / 3;
enum { CONFIRMING_ROUNDS = 3 };
/* No placement or carry-over makes a factor of 4. It takes 6 pairs to rule out preemption, and fewer for a
 * larger one. */
static const double GLARING_FACTOR = 4;
enum { GLARING_PAIRS = 6, LEAST_GLARING_PAIRS = 2 };
/* A first round that reads this many thresholds is followed by long blocks at once. */
static const double PLAIN_THRESHOLDS = 5;

Evidence evidence_from(const Pairs *pairs) {
    Readings all = pairs_read(pairs, PART_ALL);
    if (pairs->block == 1)
        return (Evidence){all, all, {NAN, 0}, FALSE};
    Readings settled = pairs_read(pairs, PART_SETTLED);
    Reading first = pairs_read(pairs, PART_FIRST).typical;
    Reading shift = {settled.typical.value - first.value,
                     first.variance > 0 ? settled.typical.variance + first.variance : 0};
    return (Evidence){all, settled, shift, pairs->block == SHORT_BLOCK};
}

typedef struct {
    Estimate typical, average;
    guint pairs;
} View;

/* Either every sample, or the settled ones of long blocks. */
static View view_of(const Evidence *rounds, size_t count, gboolean settled) {
    g_autofree Reading *typical = g_new(Reading, count);
    g_autofree double *averages = g_new(double, count);
    g_autofree double *sizes = g_new(double, count);
    size_t kept = 0;
    guint pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const Readings *readings = settled ? &rounds[i].settled : &rounds[i].all;
        if ((settled && rounds[i].is_short) || readings->pairs == 0)
            continue;
        typical[kept] = readings->typical;
        averages[kept] = readings->average;
        sizes[kept++] = readings->pairs;
        pairs += readings->pairs;
    }
    /* Weighing averages by their variance would discount just the rounds that have slow launches. */
    return (View){estimate_robustly(typical, kept), estimate_weighted(averages, sizes, kept), pairs};
}

static Estimate shift_of(const Evidence *rounds, size_t count) {
    g_autofree Reading *shifts = g_new(Reading, count);
    for (size_t i = 0; i < count; i++)
        shifts[i] = rounds[i].shift;
    return estimate_robustly(shifts, count);
}

static gboolean stands_out(Estimate estimate, double size, double alpha) {
    return fabs(estimate.value) > size && estimate_exceeds(estimate, 0, alpha);
}

static gboolean has_changed(Estimate estimate, double threshold, double alpha) {
    return fabs(estimate.value) > threshold &&
           estimate_exceeds(estimate, threshold / 2, alpha / estimate.rounds);
}

static gboolean confirms(Estimate settled, Estimate all, double threshold) {
    return settled.rounds >= CONFIRMING_ROUNDS && settled.value * all.value > 0 &&
           stands_out(settled, threshold / 2, 0.1);
}

static Verdict direction_of(Estimate estimate) {
    return estimate.value > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
}

static Decision decided(Estimate estimate, gboolean by_average) {
    return (Decision){.verdict = direction_of(estimate), .estimate = estimate, .by_average = by_average};
}

static Decision undecided(Estimate estimate, Need need, gboolean long_blocks) {
    return (Decision){
        .verdict = VERDICT_UNSURE, .estimate = estimate, .need = need, .long_blocks = long_blocks};
}

/* Whether a notable change to some launches only could still hide in the means. Such launches may have been
 * missed altogether, so the variance that they would bring counts beside the one that was seen. */
static gboolean could_hide_change(const View *view, double notable) {
    Estimate average = view->average;
    double error = sqrt(average.error * average.error + notable / view->pairs);
    return !(fabs(average.value) + RULED_OUT_ERRORS * error < notable);
}

/* What a row whose typical launch is the same can still use. */
static Need need_when_alike(const View *view, double threshold, double notable) {
    gboolean is_open = could_hide_change(view, notable) && view->average.error < notable;
    if (is_open && fabs(view->average.value) > threshold)
        return NEED_PAIRS;
    return is_open || estimate_margin(view->typical, 0.05) > WIDE_MARGIN * threshold ? NEED_SPARE_TIME
                                                                                     : NEED_NOTHING;
}

static Decision judge_by(const View *view, double threshold, double notable, guint table_rows) {
    Estimate typical = view->typical;
    Estimate average = view->average;
    gboolean agree = stands_out(typical, threshold, 0.1) && typical.value * average.value > 0;
    if (!agree && has_changed(average, threshold, AVERAGE_ALPHA / table_rows))
        return decided(average, TRUE);
    if (!agree && stands_out(average, threshold, 0.01))
        return undecided(typical, NEED_OVERTIME, FALSE);
    if (has_changed(typical, threshold, TYPICAL_ALPHA / table_rows))
        return decided(typical, FALSE);
    /* Chance alone then keeps about one row of a table from being the same. */
    if (!agree && stands_out(average, fmax(threshold, notable / 2), 1.0 / MAX(table_rows, 10)))
        return undecided(typical, NEED_PAIRS, FALSE);
    if (fabs(typical.value) + estimate_margin(typical, 0.05) < threshold)
        return (Decision){
            .verdict = VERDICT_SAME, .estimate = typical, .need = need_when_alike(view, threshold, notable)};
    return undecided(typical, stands_out(typical, threshold, 0.01) ? NEED_OVERTIME : NEED_ROUNDS, FALSE);
}

static Decision judge(const View *view, double threshold, guint table_rows) {
    double notable = fmax(threshold, NOTABLE_AVERAGE);
    Decision decision = judge_by(view, threshold, notable, table_rows);
    decision.many_pairs = decision.need != NEED_NOTHING && could_hide_change(view, notable);
    return decision;
}

static Decision decide_by_rounds(const Rule *rule, const Evidence *rounds, size_t count) {
    double threshold = log1p(rule->threshold_pct / 100);
    guint table_rows = MAX(rule->table_rows, 1);
    View all = view_of(rounds, count, FALSE);
    View settled = view_of(rounds, count, TRUE);
    gboolean has_settled = settled.typical.rounds >= CONFIRMING_ROUNDS;
    /* Carry-over shows as a ratio that moves from a block's start to its end, or with the block's length. */
    Estimate shift = shift_of(rounds, count);
    Estimate gap = settled.typical;
    gap.value -= all.typical.value;
    gap.error = hypot(gap.error, all.typical.error);
    if (rule->settled_only ||
        (has_settled && (stands_out(shift, threshold / 4, 0.01) || stands_out(gap, threshold / 4, 0.01)))) {
        Decision decision = has_settled ? judge(&settled, threshold, table_rows)
                                        : undecided(settled.typical, NEED_ROUNDS, TRUE);
        decision.long_blocks = TRUE;
        return decision;
    }
    Decision decision = judge(&all, threshold, table_rows);
    gboolean is_change = decision.verdict == VERDICT_FASTER || decision.verdict == VERDICT_SLOWER;
    gboolean looks_changed = stands_out(all.typical, threshold, 0.1) ||
                             (count == 1 && fabs(all.typical.value) > PLAIN_THRESHOLDS * threshold);
    if ((is_change || looks_changed) &&
        !confirms(decision.by_average ? settled.average : settled.typical, decision.estimate, threshold))
        return undecided(all.typical, is_change ? NEED_OVERTIME : MAX(decision.need, NEED_ROUNDS), TRUE);
    if (!has_settled && shift.rounds > CONFIRMING_ROUNDS && stands_out(shift, threshold / 4, 0.1)) {
        decision.need = MAX(decision.need, NEED_ROUNDS);
        decision.long_blocks = TRUE;
    }
    return decision;
}

/* Whether every round has the sides so far apart that the spread between rounds need not be known. */
static gboolean is_glaring(const Evidence *rounds, size_t count, double direction, double threshold) {
    double gap = INFINITY;
    guint pairs = 0;
    for (size_t i = 0; i < count; i++) {
        gap = fmin(gap, copysign(1, direction) * rounds[i].all.gap);
        pairs += rounds[i].all.pairs;
    }
    return pairs >= LEAST_GLARING_PAIRS && gap > log(GLARING_FACTOR) + threshold &&
           gap * pairs > log(GLARING_FACTOR) * GLARING_PAIRS;
}

Decision rule_decide(const Rule *rule, const Evidence *rounds, size_t count) {
    Decision decision = decide_by_rounds(rule, rounds, count);
    if (decision.verdict != VERDICT_UNSURE)
        return decision;
    Estimate typical = view_of(rounds, count, FALSE).typical;
    if (is_glaring(rounds, count, typical.value, log1p(rule->threshold_pct / 100))) {
        decision.verdict = direction_of(typical);
        decision.estimate = isnan(decision.estimate.value) ? typical : decision.estimate;
    }
    return decision;
}
