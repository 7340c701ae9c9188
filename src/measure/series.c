#include "measure/series.h"

#include <math.h>

#include "support/random.h"

/* A time of fewer timer steps than this says too little about a change of a few percent. */
enum { MIN_STEPS = 4 };

/* Launching and waiting take tens of microseconds. Where even the quickest launch took this long by our
 * clock, and the device claims a small part of that, its stamps are in another unit. */
static const double OVERHEAD_LIMIT_NS = 1e6;
static const double LEAST_DEVICE_SHARE = 0.1;

struct Series {
    Row *row;
    Rule rule;
    guint64 seed;
    GArray *typical[METRIC_COUNT], *average[METRIC_COUNT]; /* Reading, one for each round with both sides */
    guint coarse_rounds;
    double step_ns;
};

Series *series_new(Row *row, guint table_rows, guint64 seed) {
    Series *series = g_new0(Series, 1);
    series->row = row;
    series->rule = (Rule){row->threshold_pct, table_rows};
    series->seed = random_seed_for(seed, row->name);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        series->typical[metric] = g_array_new(FALSE, FALSE, sizeof(Reading));
        series->average[metric] = g_array_new(FALSE, FALSE, sizeof(Reading));
    }
    return series;
}

void series_free(Series *series) {
    if (!series)
        return;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_array_unref(series->typical[metric]);
        g_array_unref(series->average[metric]);
    }
    g_free(series);
}

static double *numbers(const GArray *array) {
    return (double *)(void *)array->data;
}

static GArray *sorted(GArray *samples) {
    return g_array_set_size(samples, (guint)sort_numbers(numbers(samples), samples->len));
}

static gboolean is_off_scale(const Round *round, Side side) {
    const GArray *wall = round->samples_ns[side][METRIC_WALL];
    double quickest_ns = INFINITY;
    for (guint i = 0; i < wall->len; i++)
        quickest_ns = MIN(quickest_ns, numbers(wall)[i]);
    return quickest_ns > OVERHEAD_LIMIT_NS &&
           round->median_ns[side][METRIC_DEVICE] < LEAST_DEVICE_SHARE * quickest_ns;
}

/* Sets the medians, drops and counts what makes no sense, and returns the smallest step between device times.
 */
static double summarise_side(Row *row, Round *round, Side side, Timer timer) {
    double step_ns = INFINITY;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        g_autoptr(GArray) ordered = sorted(g_array_copy(round->samples_ns[side][metric]));
        round->median_ns[side][metric] = quantile(numbers(ordered), ordered->len, 0.5);
        if (metric == METRIC_DEVICE)
            step_ns = smallest_step_ns(numbers(ordered), ordered->len);
    }
    GArray *device = round->samples_ns[side][METRIC_DEVICE];
    gboolean off_scale =
        timer.stated_ns > 0 && timer.tick_ns < OVERHEAD_LIMIT_NS && is_off_scale(round, side);
    for (guint i = 0; i < device->len; i++) {
        if (off_scale)
            numbers(device)[i] = round->median_ns[side][METRIC_DEVICE] = NAN;
        row->dropped += isnan(numbers(device)[i]) != 0;
    }
    return step_ns;
}

static void read_pairs(Series *series, Round *round, Metric metric, double step_ns) {
    const GArray *base = round->samples_ns[SIDE_BASE][metric];
    const GArray *head = round->samples_ns[SIDE_HEAD][metric];
    Pairs pairs = {numbers(base),          numbers(head), MIN(base->len, head->len),
                   (round->block + 1) / 2, step_ns,       random_at(series->seed, round->number)};
    RoundReadings readings = pairs_read(&pairs);
    round->log_ratio[metric] = readings.typical.value;
    round->pairs = MAX(round->pairs, readings.pairs);
    g_array_append_val(series->typical[metric], readings.typical);
    g_array_append_val(series->average[metric], readings.average);
}

void series_add(Series *series, Round *round, Timer timer) {
    g_ptr_array_add(series->row->rounds, round);
    double seen_ns = summarise_side(series->row, round, SIDE_BASE, timer);
    seen_ns = fmin(seen_ns, summarise_side(series->row, round, SIDE_HEAD, timer));
    if (!round->samples_ns[SIDE_BASE][METRIC_WALL]->len || !round->samples_ns[SIDE_HEAD][METRIC_WALL]->len)
        return;
    /* Runtimes overstate the step (NVIDIA says 1000 ns for 32) and understate it. */
    series->step_ns = MAX(timer.tick_ns, MIN(timer.stated_ns, seen_ns));
    const double(*median_ns)[METRIC_COUNT] = (const double(*)[METRIC_COUNT])round->median_ns;
    series->coarse_rounds += fmax(median_ns[SIDE_BASE][METRIC_DEVICE], median_ns[SIDE_HEAD][METRIC_DEVICE]) <
                             MIN_STEPS * series->step_ns;
    read_pairs(series, round, METRIC_DEVICE, series->step_ns);
    read_pairs(series, round, METRIC_WALL, 0);
}

static Estimate estimate_of(const GArray *readings) {
    return estimate_from((const Reading *)(const void *)readings->data, readings->len);
}

static Decision decide(const Series *series, Metric metric) {
    return rule_decide(&series->rule, estimate_of(series->typical[metric]),
                       estimate_of(series->average[metric]));
}

static gboolean is_too_coarse(const Series *series, Metric metric) {
    return metric == METRIC_DEVICE && 2 * series->coarse_rounds > series->typical[metric]->len;
}

gboolean series_is_open(const Series *series, Metric metric) {
    Decision decision = decide(series, metric);
    return decision.verdict == VERDICT_UNSURE && !isnan(decision.estimate.value) &&
           !is_too_coarse(series, metric);
}

static Spread spread_over_rounds(const Row *row, Side side, Metric metric) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < row->rounds->len; i++) {
        const GArray *samples = ((const Round *)row->rounds->pdata[i])->samples_ns[side][metric];
        g_array_append_vals(all, samples->data, samples->len);
    }
    sorted(all);
    return spread_of(numbers(all), all->len);
}

static void give_verdict(const Series *series, Metric metric, Result *result) {
    Decision decision = decide(series, metric);
    double margin = estimate_margin(decision.estimate, 0.05);
    result->ratio = exp(decision.estimate.value);
    result->low = exp(decision.estimate.value - margin);
    result->high = exp(decision.estimate.value + margin);
    result->verdict = decision.verdict;
    if (is_too_coarse(series, metric)) {
        result->verdict = VERDICT_UNSURE;
        result_add_note(result,
                        "too short for the device's timer, which has steps of %.0f ns; try --metric wall",
                        series->step_ns);
    } else if (decision.by_average) {
        result_add_note(result, "some launches only: the ratio is of the means");
    }
}

void series_conclude(const Series *series) {
    Row *row = series->row;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        Result *result = &row->results[metric];
        for (Side side = 0; side < SIDE_COUNT; side++)
            result->spread[side] = spread_over_rounds(row, side, metric);
        if (result->verdict == VERDICT_NONE && series->typical[metric]->len)
            give_verdict(series, metric, result);
        if (row->dropped && isnan(result->spread[SIDE_BASE].median_ns) &&
            isnan(result->spread[SIDE_HEAD].median_ns))
            result_add_note(result, "the driver's timestamps make no sense; use --metric wall");
    }
}
