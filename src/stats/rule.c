#include "stats/rule.h"

#include <math.h>

/* The table's chance of a false alarm is 0.01. A row is tested again after each round, so each test gets
 * these levels divided by the rounds so far as well as by the rows. */
static const double TYPICAL_ALPHA = 0.005;
static const double AVERAGE_ALPHA = 0.005 / CAP_COUNT;
/* A change in the means is looked for until one of this size is unlikely. */
static const double NOTABLE_AVERAGE = 0.09;
static const double RULED_OUT_ERRORS = 2.5;
static const double LEANING_SHARE = 0.4;
enum { LEAST_LEANING_ROWS = 4 };
/* Spare time goes to an interval whose half is wider than this part of the threshold. */
static const double WIDE_MARGIN = 1.0 / 3;
/* Long blocks confirm a change in this many rounds, or in one where they read a large one. */
enum { CONFIRMING_ROUNDS = 3 };
static const double LARGE_CHANGE = 0.3;
/* No placement or carry-over makes a factor of 4. It takes 6 pairs to rule out preemption, and fewer for a
 * larger one. */
static const double GLARING_FACTOR = 4;
enum { GLARING_PAIRS = 6, LEAST_GLARING_PAIRS = 2 };
/* A first round that reads this many thresholds is followed by long blocks at once. */
static const double PLAIN_THRESHOLDS = 5;

static gboolean stands_out(Estimate estimate, double size, double alpha) {
    return fabs(estimate.value) > size && estimate_exceeds(estimate, 0, alpha);
}

static gboolean has_changed(Estimate estimate, double threshold, double alpha) {
    return fabs(estimate.value) > threshold &&
           estimate_exceeds(estimate, threshold / 2, alpha / estimate.rounds);
}

static gboolean confirms(Estimate settled, Estimate all, double threshold) {
    gboolean is_large = fabs(settled.value) > fmax(LARGE_CHANGE, threshold);
    return settled.value * all.value > 0 &&
           (is_large || (settled.rounds >= CONFIRMING_ROUNDS && stands_out(settled, threshold / 2, 0.1)));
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

/* The high cap counts only where it clearly shows more, since every preemption disturbs it. */
static Cap telling_cap(const View *view, double notable) {
    Estimate more = view->averages[CAP_HIGH];
    more.value -= view->averages[CAP_LOW].value;
    return stands_out(more, notable, 0.01) && stands_out(view->averages[CAP_HIGH], notable, 0.01) ? CAP_HIGH
                                                                                                  : CAP_LOW;
}

/* A row as judge() sees it. */
typedef struct {
    Estimate typical, average;
    double threshold, average_threshold, notable;
    Cap cap; /* of the average */
    guint pairs, table_rows;
} Standing;

/* What it takes to rule out a notable change to some launches only, where the means are `excess` from what is
 * expected. Such launches may have been missed altogether, so the variance that they would bring counts
 * beside the one seen. */
static Need need_for_tail(const Standing *row, double excess) {
    double error = sqrt(row->average.error * row->average.error + row->notable / row->pairs);
    if (excess + RULED_OUT_ERRORS * error < row->notable || row->average.error >= row->notable)
        return NEED_NOTHING;
    return excess > row->average_threshold ? NEED_PAIRS : NEED_SPARE_TIME;
}

/* Whether the means are so far from `expected` that no verdict should rest on the typical launch yet. Chance
 * alone makes it so for about one row of a table. */
static gboolean means_lean(const Standing *row, double expected) {
    Estimate excess = row->average;
    excess.value -= expected;
    return stands_out(excess, fmax(row->average_threshold, LEANING_SHARE * row->notable),
                      1.0 / MAX(row->table_rows, LEAST_LEANING_ROWS));
}

/* For a row whose typical launch has changed. A small gain may hide a loss in some launches. */
static Decision judge_change(const Standing *row) {
    Estimate typical = row->typical;
    if (typical.value * row->average.value <= 0 && means_lean(row, typical.value))
        return undecided(typical, NEED_PAIRS, FALSE);
    Decision decision = decided(typical, FALSE);
    if (decision.verdict == VERDICT_FASTER && typical.value < row->notable)
        decision.need = need_for_tail(row, typical.value - row->average.value);
    return decision;
}

static Decision judge_row(const Standing *row) {
    Estimate typical = row->typical;
    Estimate average = row->average;
    double threshold = row->threshold;
    gboolean agree = stands_out(typical, threshold, 0.1) && typical.value * average.value > 0;
    if (!agree && has_changed(average, row->average_threshold, AVERAGE_ALPHA / row->table_rows))
        return decided(average, TRUE);
    if (!agree && stands_out(average, row->average_threshold, 0.01))
        return undecided(typical, NEED_OVERTIME, FALSE);
    if (has_changed(typical, threshold, TYPICAL_ALPHA / row->table_rows))
        return judge_change(row);
    if (!agree && means_lean(row, 0))
        return undecided(typical, NEED_PAIRS, FALSE);
    double margin = estimate_margin(typical, 0.05);
    if (!(fabs(typical.value) + margin < threshold))
        return undecided(typical, stands_out(typical, threshold, 0.01) ? NEED_OVERTIME : NEED_ROUNDS, FALSE);
    Need for_margin = margin > WIDE_MARGIN * threshold ? NEED_SPARE_TIME : NEED_NOTHING;
    return (Decision){.verdict = VERDICT_SAME,
                      .estimate = typical,
                      .need = MAX(need_for_tail(row, fabs(average.value)), for_margin)};
}

static Standing standing_of(const View *view, const Rule *rule) {
    Standing row = {.typical = view->typical,
                    .threshold = log1p(rule->threshold_pct / 100),
                    .pairs = view->pairs,
                    .table_rows = MAX(rule->table_rows, 1)};
    row.average_threshold = fmax(row.threshold, rule->least_average);
    row.notable = fmax(row.average_threshold, NOTABLE_AVERAGE);
    row.cap = telling_cap(view, row.notable);
    row.average = view->averages[row.cap];
    return row;
}

static Decision judge(Standing row) {
    Decision decision = judge_row(&row);
    decision.many_pairs = decision.need != NEED_NOTHING &&
                          need_for_tail(&row, fabs(row.average.value - row.typical.value)) != NEED_NOTHING;
    decision.short_visit = row.typical.error > 2 * row.typical.pairs_error;
    return decision;
}

static Decision decide_by_rounds(const Rule *rule, const Evidence *rounds, size_t count) {
    double threshold = log1p(rule->threshold_pct / 100);
    View all = evidence_view(rounds, count, FALSE);
    View settled = evidence_view(rounds, count, TRUE);
    gboolean has_settled = settled.typical.rounds >= CONFIRMING_ROUNDS;
    /* Carry-over shows as a ratio that moves from a block's start to its end, or with the block's length. */
    Estimate shift = evidence_shift(rounds, count);
    Estimate gap = settled.typical;
    gap.value -= all.typical.value;
    gap.error = hypot(gap.error, all.typical.error);
    if (rule->settled_only ||
        (has_settled && (stands_out(shift, threshold / 4, 0.01) || stands_out(gap, threshold / 4, 0.01)))) {
        Decision decision =
            has_settled ? judge(standing_of(&settled, rule)) : undecided(settled.typical, NEED_ROUNDS, TRUE);
        decision.long_blocks = TRUE;
        return decision;
    }
    Standing row = standing_of(&all, rule);
    Decision decision = judge(row);
    gboolean is_change = decision.verdict == VERDICT_FASTER || decision.verdict == VERDICT_SLOWER;
    gboolean looks_changed = stands_out(all.typical, threshold, 0.1) ||
                             (count == 1 && fabs(all.typical.value) > PLAIN_THRESHOLDS * threshold);
    if ((is_change || looks_changed) &&
        !confirms(decision.by_average ? settled.averages[row.cap] : settled.typical, decision.estimate,
                  threshold))
        return undecided(all.typical, is_change ? NEED_OVERTIME : MAX(decision.need, NEED_ROUNDS), TRUE);
    decision.long_blocks = !has_settled && (is_change || looks_changed);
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
    Estimate typical = evidence_view(rounds, count, FALSE).typical;
    if (is_glaring(rounds, count, typical.value, log1p(rule->threshold_pct / 100))) {
        decision.verdict = direction_of(typical);
        decision.estimate = isnan(decision.estimate.value) ? typical : decision.estimate;
    }
    return decision;
}
