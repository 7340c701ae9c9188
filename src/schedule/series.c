#include "schedule/series.h"

#include <math.h>

#include "stats/summary.h"
#include "support/random.h"

Series *series_new(const char *row, const char *phase, const Rule *rule, guint64 seed) {
    Series *series = g_new(Series, 1);
    *series = (Series){row_new(row),
                       g_strdup(phase),
                       .advice.long_blocks = rule->settled_only,
                       .rule = rule,
                       .seed = random_seed_for(seed, row),
                       .smallest_step_ns = INFINITY};
    series->row->threshold_pct = rule->threshold_pct;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        series->evidence[metric] = g_array_new(FALSE, FALSE, sizeof(Evidence));
    return series;
}

void series_free(Series *series) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_array_unref(series->evidence[metric]);
    g_clear_pointer(&series->open_round, round_free);
    g_clear_pointer(&series->row, row_free);
    g_free(series->phase);
    g_free(series);
}

static double *numbers(const GArray *array) {
    return (double *)(void *)array->data;
}

/* Adds the samples that have settled; the others show the cost of changing sides. */
static GArray *add_settled(GArray *all, const Round *round, Side side, Metric metric) {
    const GArray *samples = round->samples_ns[side][metric];
    for (guint i = 0; i < samples->len; i++)
        if (part_includes(PART_SETTLED, i, round->block))
            g_array_append_val(all, numbers(samples)[i]);
    return all;
}

static GArray *sorted(GArray *samples) {
    return g_array_set_size(samples, (guint)sort_numbers(numbers(samples), samples->len));
}

/* Sets the medians, drops and counts what makes no sense, and returns the smallest step between device times.
 */
static double summarise_side(Row *row, Round *round, Side side, Timer timer) {
    GArray *device = round->samples_ns[side][METRIC_DEVICE];
    gboolean off_scale = timer_is_off_scale(timer, round, side);
    for (guint i = 0; i < device->len; i++) {
        if (off_scale)
            numbers(device)[i] = NAN;
        row->dropped += isnan(numbers(device)[i]) != 0;
    }
    double step_ns = INFINITY;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_autoptr(GArray) ordered =
            sorted(add_settled(g_array_new(FALSE, FALSE, sizeof(double)), round, side, metric));
        round->median_ns[side][metric] = quantile(numbers(ordered), ordered->len, 0.5);
        if (metric == METRIC_DEVICE)
            step_ns = smallest_step_ns(numbers(ordered), ordered->len);
    }
    return step_ns;
}

static void read_pairs(Series *series, Round *round, Metric metric, double step_ns) {
    const GArray *base = round->samples_ns[SIDE_BASE][metric];
    const GArray *head = round->samples_ns[SIDE_HEAD][metric];
    Evidence evidence = evidence_from(&(Pairs){numbers(base), numbers(head), MIN(base->len, head->len),
                                               round->block, step_ns, random_at(series->seed, round->number)},
                                      round->median_ns[SIDE_BASE][metric]);
    round->log_ratio[metric] = (round->block > SHORT_BLOCK ? evidence.settled : evidence.all).typical.value;
    round->pairs = MAX(round->pairs, evidence.all.pairs);
    g_array_append_val(series->evidence[metric], evidence);
}

static Observations observe(const Series *series, Metric metric) {
    const GArray *evidence = series->evidence[metric];
    const Spread *spread = series->row->results[metric].spread;
    return (Observations){.rounds = (const Evidence *)(const void *)evidence->data,
                          .count = evidence->len,
                          .obstacle = series->obstacle,
                          .caveats = series->caveats,
                          .is_too_coarse =
                              metric == METRIC_DEVICE && 2 * series->coarse_rounds > series->row->rounds->len,
                          .base_ns = spread[SIDE_BASE].median_ns};
}

const Round *series_close_round(Series *series, guint number, Timer timer, Metric metric) {
    Round *round = g_steal_pointer(&series->open_round);
    if (!round)
        return NULL;
    round->number = number;
    g_ptr_array_add(series->row->rounds, round);
    for (Side side = 0; side < SIDE_COUNT; side++)
        series->smallest_step_ns =
            fmin(series->smallest_step_ns, summarise_side(series->row, round, side, timer));
    series->step_ns = timer_step_ns(timer, series->smallest_step_ns);
    double longer_ns =
        fmax(round->median_ns[SIDE_BASE][METRIC_DEVICE], round->median_ns[SIDE_HEAD][METRIC_DEVICE]);
    series->coarse_rounds += longer_ns < MIN_TIMER_STEPS * series->step_ns;
    guint base_count = round->samples_ns[SIDE_BASE][METRIC_WALL]->len;
    guint head_count = round->samples_ns[SIDE_HEAD][METRIC_WALL]->len;
    if (!base_count || !head_count) {
        round->pairs = base_count + head_count;
        return round;
    }
    read_pairs(series, round, METRIC_DEVICE, series->step_ns);
    read_pairs(series, round, METRIC_WALL, 0);
    Observations seen = observe(series, metric);
    series->advice = rule_decide(series->rule, &seen).advice;
    return round;
}

gboolean series_has_samples(const Series *series, Side side) {
    for (guint i = 0; i < series->row->rounds->len; i++)
        if (((const Round *)series->row->rounds->pdata[i])->samples_ns[side][METRIC_WALL]->len)
            return TRUE;
    return FALSE;
}

/* Where there are long blocks, short ones may be what made them necessary. */
static Spread spread_over_rounds(const Row *row, Side side, Metric metric) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));
    gboolean has_long = FALSE;
    for (guint i = 0; i < row->rounds->len; i++)
        has_long |= ((const Round *)row->rounds->pdata[i])->block > SHORT_BLOCK;
    for (guint i = 0; i < row->rounds->len; i++)
        if (!has_long || ((const Round *)row->rounds->pdata[i])->block != SHORT_BLOCK)
            add_settled(all, row->rounds->pdata[i], side, metric);
    sorted(all);
    return spread_of(numbers(all), all->len);
}

static void conclude_metric(const Series *series, Metric metric) {
    Result *result = &series->row->results[metric];
    for (Side side = 0; side < SIDE_COUNT; side++)
        result->spread[side] = spread_over_rounds(series->row, side, metric);
    Observations seen = observe(series, metric);
    gboolean is_paired = series->rule->has_base && series->obstacle == VERDICT_NONE;
    int timed_sides =
        !isnan(result->spread[SIDE_BASE].median_ns) + !isnan(result->spread[SIDE_HEAD].median_ns);
    seen.lacks_timestamps = series->row->dropped && timed_sides < (is_paired ? 2 : 1);
    Decision decision = rule_decide(series->rule, &seen);
    result->verdict = decision.verdict;
    result->clause = decision.clause;
    if (is_paired) {
        double margin = estimate_margin(decision.estimate, INTERVAL_ALPHA);
        result->ratio = exp(decision.estimate.value);
        result->low = exp(decision.estimate.value - margin);
        result->high = exp(decision.estimate.value + margin);
    }
    if (decision.clause == CLAUSE_TOO_SMALL)
        reasons_add(&result->notes, with_number(reason_new(REASON_TOO_SMALL), "ns", LEAST_CHANGE_NS));
    if (decision.clause == CLAUSE_MEANS_CHANGED)
        reasons_add(&result->notes, reason_new(REASON_BY_MEANS));
    if (seen.is_too_coarse)
        reasons_add(&result->notes,
                    with_number(reason_new(REASON_COARSE_TIMER), "ns", round(series->step_ns)));
    if (seen.lacks_timestamps)
        reasons_add(&result->notes, reason_new(REASON_NO_TIMESTAMPS));
    if (decision.clause == CLAUSE_UNPROVED)
        reasons_add(&result->notes, reason_new(REASON_UNPROVED_GAIN));
    if (is_paired && decision.may_be_slower && !series->phase)
        reasons_add(&result->notes, reason_new(REASON_UNDECIDED));
    if (is_paired && seen.caveats.does_other_work)
        reasons_add(&result->notes, reason_new(REASON_WORKLOAD_CHANGED));
}

void series_conclude(const Series *series) {
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        conclude_metric(series, metric);
}
