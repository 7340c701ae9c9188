#include "stats/rule.h"

#include <math.h>

/* The table's chance of a false alarm is 0.01. The tests spend far less, since they are repeated after each
 * round. */
static const double TYPICAL_ALPHA = 0.003;
static const double AVERAGE_ALPHA = 0.0003;
/* A change in the means is looked for until one of this size is unlikely. */
static const double NOTABLE_AVERAGE = 0.05;
enum { CONFIRMING_ROUNDS = 3, PAIRS_FOR_RARE_LAUNCHES = 60, ROUNDS_FOR_AVERAGE = 14 };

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
    g_autofree Reading *average = g_new(Reading, count);
    size_t kept = 0;
    guint pairs = 0;
    for (size_t i = 0; i < count; i++) {
        if (settled && rounds[i].is_short)
            continue;
        const Readings *readings = settled ? &rounds[i].settled : &rounds[i].all;
        typical[kept] = readings->typical;
        average[kept++] = readings->average;
        pairs += readings->pairs;
    }
    return (View){estimate_robustly(typical, kept), estimate_plainly(average, kept), pairs};
}

/* Whether the ratio moves between the start of a block and its end, or with the block's length. */
static gboolean has_carry_over(const Evidence *rounds, size_t count, const View *all, const View *settled,
                               double threshold) {
    g_autofree Reading *shifts = g_new(Reading, count);
    for (size_t i = 0; i < count; i++)
        shifts[i] = rounds[i].shift;
    Estimate shift = estimate_robustly(shifts, count);
    Estimate gap = settled->typical;
    gap.value -= all->typical.value;
    return (fabs(shift.value) > threshold / 4 && estimate_exceeds(shift, 0, 0.02)) ||
           (fabs(gap.value) > threshold / 4 && estimate_exceeds(gap, 0, 0.05));
}

static gboolean has_changed(Estimate estimate, double threshold, double alpha) {
    return fabs(estimate.value) > threshold && estimate_exceeds(estimate, threshold / 2, alpha);
}

static gboolean confirms(Estimate settled, Estimate all, double threshold) {
    return settled.rounds >= CONFIRMING_ROUNDS && settled.value * all.value > 0 &&
           fabs(settled.value) > threshold / 2 && estimate_exceeds(settled, 0, 0.1);
}

static Decision judge(const View *view, double threshold, guint table_rows) {
    Estimate typical = view->typical;
    Estimate average = view->average;
    gboolean changed = has_changed(typical, threshold, TYPICAL_ALPHA / table_rows);
    gboolean same = fabs(typical.value) + estimate_margin(typical, 0.05) < threshold;
    gboolean agrees = fabs(typical.value) > threshold && typical.value * average.value > 0;
    if (!agrees && has_changed(average, threshold, AVERAGE_ALPHA / table_rows))
        return (Decision){average.value > 0 ? VERDICT_FASTER : VERDICT_SLOWER, average, TRUE, NEED_NOTHING,
                          FALSE};
    gboolean disputed = !agrees && fabs(average.value) > threshold && estimate_exceeds(average, 0, 0.01);
    if (disputed || !(changed || same))
        return (Decision){VERDICT_UNSURE, typical, FALSE, NEED_ROUNDS, FALSE};
    if (changed)
        return (Decision){typical.value > 0 ? VERDICT_FASTER : VERDICT_SLOWER, typical, FALSE, NEED_NOTHING,
                          FALSE};
    gboolean hint = fabs(average.value) > threshold && estimate_exceeds(average, 0, 0.1);
    gboolean vague = view->pairs < PAIRS_FOR_RARE_LAUNCHES ||
                     fabs(average.value) + average.error > fmax(threshold, NOTABLE_AVERAGE);
    return (Decision){VERDICT_SAME, typical, FALSE,
                      hint || (vague && average.rounds < ROUNDS_FOR_AVERAGE) ? NEED_SPARE_TIME : NEED_NOTHING,
                      FALSE};
}

Decision rule_decide(const Rule *rule, const Evidence *rounds, size_t count) {
    double threshold = log1p(rule->threshold_pct / 100);
    guint table_rows = MAX(rule->table_rows, 1);
    View all = view_of(rounds, count, FALSE);
    View settled = view_of(rounds, count, TRUE);
    if (rule->settled_only || has_carry_over(rounds, count, &all, &settled, threshold)) {
        Decision decision = judge(&settled, threshold, table_rows);
        if (settled.typical.rounds < CONFIRMING_ROUNDS)
            decision = (Decision){VERDICT_UNSURE, rule->settled_only ? settled.typical : all.typical, FALSE,
                                  NEED_ROUNDS, FALSE};
        decision.long_blocks = TRUE;
        return decision;
    }
    Decision decision = judge(&all, threshold, table_rows);
    gboolean is_change = decision.verdict == VERDICT_FASTER || decision.verdict == VERDICT_SLOWER;
    gboolean looks_changed =
        is_change || (fabs(all.typical.value) > threshold && estimate_exceeds(all.typical, 0, 0.1));
    if (looks_changed &&
        !confirms(decision.by_average ? settled.average : settled.typical, decision.estimate, threshold))
        return (Decision){VERDICT_UNSURE, all.typical, FALSE, NEED_ROUNDS, TRUE};
    return decision;
}
