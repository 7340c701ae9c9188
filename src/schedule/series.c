#include "schedule/series.h"

#include <math.h>

#include "support/random.h"

/* A time of fewer timer steps than this says too little about a change of a few percent. */
enum { MIN_STEPS = 4 };

/* Where the compiler happens to put code and stack moves the shortest launches by this much, either way. */
static const double LEAST_CHANGE_NS = 25;

struct Series {
    Row *row;
    Rule rule;
    guint64 seed;
    GArray *evidence[METRIC_COUNT]; /* Evidence, one for each round with both sides */
    Decision decisions[METRIC_COUNT];
    guint coarse_rounds;
    double smallest_step_ns, step_ns;
};

Series *series_new(Row *row, guint table_rows, guint64 seed) {
    Series *series = g_new0(Series, 1);
    series->row = row;
    series->rule = (Rule){row->threshold_pct, table_rows, 0, FALSE};
    series->smallest_step_ns = INFINITY;
    series->seed = random_seed_for(seed, row->name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        series->evidence[metric] = g_array_new(FALSE, FALSE, sizeof(Evidence));
    return series;
}

void series_free(Series *series) {
    if (!series)
        return;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        g_array_unref(series->evidence[metric]);
    g_free(series);
}

void series_use_settled_only(Series *series) {
    series->rule.settled_only = TRUE;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        series->decisions[metric].long_blocks = TRUE;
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
    Evidence evidence =
        evidence_from(&(Pairs){numbers(base), numbers(head), MIN(base->len, head->len), round->block, step_ns,
                               random_at(series->seed, round->number)});
    round->log_ratio[metric] = (round->block > SHORT_BLOCK ? evidence.settled : evidence.all).typical.value;
    round->pairs = MAX(round->pairs, evidence.all.pairs);
    series->rule.least_average = log1p(LEAST_CHANGE_NS / round->median_ns[SIDE_BASE][metric]);
    GArray *rounds = g_array_append_val(series->evidence[metric], evidence);
    series->decisions[metric] =
        rule_decide(&series->rule, (const Evidence *)(const void *)rounds->data, rounds->len);
}

void series_add(Series *series, Round *round, Timer timer) {
    g_ptr_array_add(series->row->rounds, round);
    for (Side side = 0; side < SIDE_COUNT; side++)
        series->smallest_step_ns =
            fmin(series->smallest_step_ns, summarise_side(series->row, round, side, timer));
    series->step_ns = timer_step_ns(timer, series->smallest_step_ns);
    double longer_ns =
        fmax(round->median_ns[SIDE_BASE][METRIC_DEVICE], round->median_ns[SIDE_HEAD][METRIC_DEVICE]);
    series->coarse_rounds += longer_ns < MIN_STEPS * series->step_ns;
    guint base_count = round->samples_ns[SIDE_BASE][METRIC_WALL]->len;
    guint head_count = round->samples_ns[SIDE_HEAD][METRIC_WALL]->len;
    if (!base_count || !head_count) {
        round->pairs = base_count + head_count;
        return;
    }
    read_pairs(series, round, METRIC_DEVICE, series->step_ns);
    read_pairs(series, round, METRIC_WALL, 0);
}

static gboolean is_too_coarse(const Series *series, Metric metric) {
    return metric == METRIC_DEVICE && 2 * series->coarse_rounds > series->row->rounds->len;
}

Need series_need(const Series *series, Metric metric) {
    const Decision *decision = &series->decisions[metric];
    return isnan(decision->estimate.value) || is_too_coarse(series, metric) ? NEED_NOTHING : decision->need;
}

const Decision *series_decision(const Series *series, Metric metric) {
    return &series->decisions[metric];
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

static gboolean is_negligible(const Result *result) {
    return (result->verdict == VERDICT_FASTER || result->verdict == VERDICT_SLOWER) &&
           result->spread[SIDE_BASE].median_ns * fabs(1 / result->ratio - 1) < LEAST_CHANGE_NS;
}

static void give_verdict(const Series *series, Metric metric, Result *result) {
    Decision decision = series->decisions[metric];
    double margin = estimate_margin(decision.estimate, 0.05);
    result->ratio = exp(decision.estimate.value);
    result->low = exp(decision.estimate.value - margin);
    result->high = exp(decision.estimate.value + margin);
    result->verdict = is_too_coarse(series, metric) ? VERDICT_UNSURE : decision.verdict;
    if (is_negligible(result)) {
        result->verdict = VERDICT_UNSURE;
        result_add_note(result, "differs by less than %.0f ns", LEAST_CHANGE_NS);
    } else if (decision.by_average && result->verdict != VERDICT_UNSURE) {
        result_add_note(result, "some launches only: the ratio is of the means");
    }
}

void series_conclude(const Series *series) {
    Row *row = series->row;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Result *result = &row->results[metric];
        for (Side side = 0; side < SIDE_COUNT; side++)
            result->spread[side] = spread_over_rounds(row, side, metric);
        if (result->verdict == VERDICT_NONE && series->evidence[metric]->len)
            give_verdict(series, metric, result);
        if (is_too_coarse(series, metric))
            result_add_note(result,
                            "too short for the device's timer, which has steps of %.0f ns; try --metric wall",
                            series->step_ns);
        if (row_lacks_timestamps(row, metric)) {
            result->verdict = result->verdict == VERDICT_NONE ? VERDICT_UNSURE : result->verdict;
            result_add_note(result, "the driver's timestamps make no sense; use --metric wall");
        }
    }
}
