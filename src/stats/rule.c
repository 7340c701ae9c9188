/* The rule has three steps, and this file has them in order.
 *
 * 1. Estimate the log ratio, base over head, of the typical launch and of the mean times. Where one side is
 *    seen to disturb the other, only the settled samples of long blocks count.
 * 2. Classify. The first clause of READINGS that holds gives a verdict. Then each clause of OVERRULINGS may
 *    replace it, in turn. The row keeps the name of the clause that spoke last.
 * 3. Advise the scheduler on the next visit.
 *
 * The constants and their reasons are in policy.h. */
#include "stats/rule.h"

typedef struct {
    const Rule *rule;
    const Observations *seen;
    double threshold, average_threshold, notable; /* log ratios */
    guint table_rows;
    View all, settled;
    Estimate shift; /* of the ratio, from the start of a block to its end */
    gboolean has_settled, is_carried_over;
    /* From the view that counts: */
    Estimate typical, average;
    Cap cap;
    guint pairs;
    gboolean means_agree; /* with a typical launch that looks changed */
    /* What the clauses have made of it so far: */
    Decision decision;
    Clause reading;
    gboolean is_unconfirmed;
} Judging;

static gboolean stands_out(Estimate estimate, double size, double alpha) {
    return fabs(estimate.value) > size && estimate_exceeds(estimate, 0, alpha);
}

static Estimate less(Estimate estimate, double value) {
    estimate.value -= value;
    return estimate;
}

/* ---- Estimate ---- */

/* Carry-over shows as a ratio that moves from a block's start to its end, or with the block's length. */
static gboolean shows_carry_over(const Judging *row) {
    Estimate gap = less(row->settled.typical, row->all.typical.value);
    gap.error = hypot(gap.error, row->all.typical.error);
    double size = CARRY_OVER_SHARE * row->threshold;
    return stands_out(row->shift, size, SUSPICION_ALPHA) || stands_out(gap, size, SUSPICION_ALPHA);
}

/* The high cap counts only where it clearly shows more, since every preemption disturbs it. */
static Cap telling_cap(const View *view, double notable) {
    Estimate high = view->averages[CAP_HIGH];
    gboolean shows_more = stands_out(less(high, view->averages[CAP_LOW].value), notable, SUSPICION_ALPHA);
    return shows_more && stands_out(high, notable, SUSPICION_ALPHA) ? CAP_HIGH : CAP_LOW;
}

static Judging estimate(const Rule *rule, const Observations *seen) {
    Judging row = {rule,
                   seen,
                   .threshold = log1p(rule->threshold_pct / 100),
                   .table_rows = MAX(rule->table_rows, 1),
                   .all = evidence_view(seen->rounds, seen->count, FALSE),
                   .settled = evidence_view(seen->rounds, seen->count, TRUE),
                   .shift = evidence_shift(seen->rounds, seen->count)};
    double base_ns = seen->count ? seen->rounds[seen->count - 1].base_ns : NAN;
    row.average_threshold = fmax(row.threshold, log1p(LEAST_CHANGE_NS / base_ns));
    row.notable = fmax(row.average_threshold, NOTABLE_AVERAGE);
    row.has_settled = row.settled.typical.rounds >= CONFIRMING_ROUNDS;
    row.is_carried_over = rule->settled_only || (row.has_settled && shows_carry_over(&row));

    const View *view = row.is_carried_over ? &row.settled : &row.all;
    row.cap = telling_cap(view, row.notable);
    row.typical = view->typical;
    row.average = view->averages[row.cap];
    row.pairs = view->pairs;
    row.means_agree =
        stands_out(row.typical, row.threshold, HINT_ALPHA) && row.typical.value * row.average.value > 0;
    return row;
}

/* ---- Classify ---- */

static gboolean has_changed(const Judging *row, Estimate estimate, double threshold, double table_alpha) {
    return fabs(estimate.value) > threshold &&
           estimate_exceeds(estimate, threshold / 2, table_alpha / row->table_rows / estimate.rounds);
}

/* Whether the means are so far from `expected` that no verdict should rest on the typical launch yet. */
static gboolean means_lean_from(const Judging *row, double expected) {
    return stands_out(less(row->average, expected),
                      fmax(row->average_threshold, LEANING_SHARE * row->notable),
                      1.0 / MAX(row->table_rows, LEAST_LEANING_ROWS));
}

static gboolean reads_change(const Judging *row) {
    return row->reading == CLAUSE_CHANGED || row->reading == CLAUSE_MEANS_CHANGED;
}

static gboolean looks_changed(const Judging *row) {
    return reads_change(row) || stands_out(row->typical, row->threshold, HINT_ALPHA) ||
           (row->seen->count == 1 && fabs(row->typical.value) > PLAIN_THRESHOLDS * row->threshold);
}

/* A change in short blocks may be carry-over, so long ones have to show it too. */
static gboolean is_confirmed(const Judging *row) {
    Estimate settled =
        row->reading == CLAUSE_MEANS_CHANGED ? row->settled.averages[row->cap] : row->settled.typical;
    return settled.value * row->decision.estimate.value > 0 &&
           (fabs(settled.value) > fmax(LARGE_CHANGE, row->threshold) ||
            (settled.rounds >= CONFIRMING_ROUNDS && stands_out(settled, row->threshold / 2, HINT_ALPHA)));
}

/* Whether every round has the sides so far apart that the spread between rounds need not be known. */
static gboolean looks_glaring(const Judging *row) {
    double gap = INFINITY;
    for (size_t i = 0; i < row->seen->count; i++)
        gap = fmin(gap, copysign(1, row->all.typical.value) * row->seen->rounds[i].all.gap);
    return row->all.pairs >= LEAST_GLARING_PAIRS && gap > log(GLARING_FACTOR) + row->threshold &&
           gap * row->all.pairs > log(GLARING_FACTOR) * GLARING_PAIRS;
}

static gboolean is_glaring(const Judging *row) {
    double difference_ns =
        row->seen->count ? row->seen->rounds[0].base_ns * fabs(expm1(-row->all.typical.value)) : 0;
    return looks_glaring(row) &&
           (difference_ns > LONGEST_WAIT_NS ||
            row->table_rows <= TYPICAL_ALPHA * pow(VISITS_PER_FALSE_GLARE, (double)row->seen->count));
}

static gboolean holds(const Judging *row, Clause clause) {
    Verdict so_far = row->decision.verdict;
    const Caveats *caveats = &row->seen->caveats;
    gboolean has_ratio = row->reading != CLAUSE_OBSTACLE && row->reading != CLAUSE_NO_BASE;
    switch (clause) {
    case CLAUSE_OBSTACLE:
        return row->seen->obstacle != VERDICT_NONE;
    case CLAUSE_NO_BASE:
        return !row->rule->has_base;
    case CLAUSE_FEW_LONG_BLOCKS:
        return row->is_carried_over && !row->has_settled;
    case CLAUSE_MEANS_CHANGED:
        return !row->means_agree && has_changed(row, row->average, row->average_threshold, AVERAGE_ALPHA);
    case CLAUSE_MEANS_SUSPECT:
        return !row->means_agree && stands_out(row->average, row->average_threshold, SUSPICION_ALPHA);
    case CLAUSE_MEANS_DISAGREE: /* a small gain may hide a loss in some launches */
        return holds(row, CLAUSE_CHANGED) && row->typical.value * row->average.value <= 0 &&
               means_lean_from(row, row->typical.value);
    case CLAUSE_CHANGED:
        return has_changed(row, row->typical, row->threshold, TYPICAL_ALPHA);
    case CLAUSE_MEANS_LEAN:
        return !row->means_agree && means_lean_from(row, 0);
    case CLAUSE_WITHIN_THRESHOLD:
        return fabs(row->typical.value) + estimate_margin(row->typical, INTERVAL_ALPHA) < row->threshold;
    case CLAUSE_PROBABLY_CHANGED:
        return stands_out(row->typical, row->threshold, SUSPICION_ALPHA);
    case CLAUSE_UNCONFIRMED:
        return has_ratio && !row->is_carried_over && looks_changed(row) && !is_confirmed(row);
    case CLAUSE_GLARING:
        return so_far == VERDICT_UNSURE && is_glaring(row);
    case CLAUSE_COARSE_TIMER:
        return has_ratio && row->seen->is_too_coarse;
    case CLAUSE_TOO_SMALL:
        return verdict_is_change(so_far) &&
               row->seen->base_ns * fabs(expm1(-row->decision.estimate.value)) < LEAST_CHANGE_NS;
    case CLAUSE_OTHER_WORK: /* more time for no more input is a loss, whatever else has changed */
        return has_ratio && caveats->does_other_work && (so_far != VERDICT_SLOWER || caveats->is_larger);
    case CLAUSE_UNPROVED:
        return so_far == VERDICT_FASTER && caveats->is_unproved;
    case CLAUSE_NO_TIMESTAMPS:
        return row->reading != CLAUSE_OBSTACLE && row->seen->lacks_timestamps;
    default:
        return TRUE;
    }
}

/* VERDICT_SLOWER stands for a change in either direction. */
typedef struct {
    Clause clause;
    Verdict verdict;
    Need need;
} Ruling;

static const Ruling READINGS[] = {
    {CLAUSE_OBSTACLE, VERDICT_NONE, NEED_NOTHING},
    {CLAUSE_NO_BASE, VERDICT_NONE, NEED_NOTHING},
    {CLAUSE_FEW_LONG_BLOCKS, VERDICT_UNSURE, NEED_ROUNDS},
    {CLAUSE_MEANS_CHANGED, VERDICT_SLOWER, NEED_NOTHING},
    {CLAUSE_MEANS_SUSPECT, VERDICT_UNSURE, NEED_OVERTIME},
    {CLAUSE_MEANS_DISAGREE, VERDICT_UNSURE, NEED_PAIRS},
    {CLAUSE_CHANGED, VERDICT_SLOWER, NEED_NOTHING},
    {CLAUSE_MEANS_LEAN, VERDICT_UNSURE, NEED_PAIRS},
    {CLAUSE_WITHIN_THRESHOLD, VERDICT_SAME, NEED_NOTHING},
    {CLAUSE_PROBABLY_CHANGED, VERDICT_UNSURE, NEED_OVERTIME},
    {CLAUSE_WIDE_INTERVAL, VERDICT_UNSURE, NEED_ROUNDS},
};

/* The order matters, so each has a line of its own. */
/* clang-format off */
static const Ruling OVERRULINGS[] = {
    {CLAUSE_UNCONFIRMED, VERDICT_UNSURE, NEED_ROUNDS},
    {CLAUSE_GLARING, VERDICT_SLOWER, NEED_NOTHING},
    {CLAUSE_COARSE_TIMER, VERDICT_UNSURE, NEED_NOTHING},
    {CLAUSE_TOO_SMALL, VERDICT_UNSURE, NEED_NOTHING},
    {CLAUSE_OTHER_WORK, VERDICT_UNSURE, NEED_NOTHING},
    {CLAUSE_UNPROVED, VERDICT_UNSURE, NEED_NOTHING},
    {CLAUSE_NO_TIMESTAMPS, VERDICT_UNSURE, NEED_NOTHING},
};
/* clang-format on */

static void apply(Judging *row, const Ruling *ruling) {
    Decision *decision = &row->decision;
    Clause clause = decision->clause = ruling->clause;
    if (clause == CLAUSE_MEANS_CHANGED)
        decision->estimate = row->average;
    if (clause == CLAUSE_UNCONFIRMED || (clause == CLAUSE_GLARING && isnan(decision->estimate.value)))
        decision->estimate = row->all.typical;
    row->is_unconfirmed |= clause == CLAUSE_UNCONFIRMED;
    decision->advice.need = MAX(decision->advice.need, ruling->need);
    decision->verdict = clause == CLAUSE_OBSTACLE ? row->seen->obstacle : ruling->verdict;
    if (decision->verdict == VERDICT_SLOWER && decision->estimate.value > 0)
        decision->verdict = VERDICT_FASTER;
}

static void classify(Judging *row) {
    const Ruling *reading = READINGS;
    while (!holds(row, reading->clause))
        reading++;
    row->reading = reading->clause;
    row->decision.estimate = row->typical;
    apply(row, reading);
    for (size_t i = 0; i < G_N_ELEMENTS(OVERRULINGS); i++)
        if (holds(row, OVERRULINGS[i].clause))
            apply(row, &OVERRULINGS[i]);
}

/* A reading with no interval has to show twice as much. The means count only where they are the reason. */
static gboolean may_be_slower(const Judging *row) {
    const Caveats *caveats = &row->seen->caveats;
    if (row->decision.verdict != VERDICT_UNSURE || caveats->is_unchanged || caveats->does_other_work)
        return FALSE;
    double bound = fmax(DOUBTFUL_THRESHOLDS * row->threshold, 2 * row->average_threshold);
    Estimate typical = isnan(row->typical.error) ? row->all.typical : row->typical;
    gboolean means_matter = row->reading == CLAUSE_MEANS_SUSPECT || row->reading == CLAUSE_MEANS_DISAGREE ||
                            row->reading == CLAUSE_MEANS_CHANGED;
    return !(-typical.value + (isnan(typical.error) ? -bound : typical.error) <= bound) ||
           (means_matter && -row->average.value > bound);
}

/* ---- Advise ---- */

/* What it takes to rule out a notable change to only some launches, where the means are `excess` from what is
 * expected. Such launches may have been missed altogether, so the variance that they would bring counts
 * beside the one seen. */
static Need need_for_tail(const Judging *row, double excess) {
    double error = sqrt(row->average.error * row->average.error + row->notable / row->pairs);
    if (excess + RULED_OUT_ERRORS * error < row->notable || row->average.error >= row->notable)
        return NEED_NOTHING;
    return excess > row->average_threshold ? NEED_PAIRS : NEED_SPARE_TIME;
}

/* What a row with a verdict can still use. */
static Need need_beyond_clauses(const Judging *row) {
    gboolean is_wide = estimate_margin(row->typical, INTERVAL_ALPHA) > WIDE_MARGIN * row->threshold;
    if (row->reading == CLAUSE_WITHIN_THRESHOLD)
        return MAX(need_for_tail(row, fabs(row->average.value)), is_wide ? NEED_SPARE_TIME : NEED_NOTHING);
    if (reads_change(row) && row->is_unconfirmed)
        return NEED_OVERTIME;
    gboolean is_small_gain =
        row->reading == CLAUSE_CHANGED && row->typical.value > 0 && row->typical.value < row->notable;
    return is_small_gain ? need_for_tail(row, row->typical.value - row->average.value) : NEED_NOTHING;
}

static Advice advise(const Judging *row) {
    Advice advice = {.need = MAX(row->decision.advice.need, need_beyond_clauses(row)), .long_blocks = TRUE};
    if (row->is_unconfirmed || row->reading == CLAUSE_FEW_LONG_BLOCKS)
        return advice;
    advice.many_pairs = advice.need != NEED_NOTHING &&
                        need_for_tail(row, fabs(row->average.value - row->typical.value)) != NEED_NOTHING;
    advice.short_visit = row->typical.error > 2 * row->typical.pairs_error;
    if (row->is_carried_over)
        return advice;
    gboolean hints_at_carry_over = !row->has_settled && row->shift.rounds > CONFIRMING_ROUNDS &&
                                   stands_out(row->shift, CARRY_OVER_SHARE * row->threshold, HINT_ALPHA);
    advice.need = MAX(advice.need, hints_at_carry_over ? NEED_ROUNDS : NEED_NOTHING);
    advice.long_blocks = hints_at_carry_over || (!row->has_settled && looks_changed(row));
    return advice;
}

Decision rule_decide(const Rule *rule, const Observations *seen) {
    Judging row = estimate(rule, seen);
    classify(&row);
    row.decision.may_be_slower = may_be_slower(&row);
    row.decision.advice = advise(&row);
    /* More rounds would only repeat that the timer cannot tell. */
    if (isnan(row.all.typical.value) || seen->is_too_coarse)
        row.decision.advice.need = NEED_NOTHING;
    else if (row.decision.verdict == VERDICT_UNSURE && looks_glaring(&row) && !is_glaring(&row))
        row.decision.advice.need = NEED_SECOND_LOOK;
    else if (row.decision.may_be_slower)
        row.decision.advice.need = NEED_CLEARING;
    return row.decision;
}
