#include "stats/pairs.h"

#include <math.h>

#include "stats/summary.h"
#include "support/random.h"

gboolean part_includes(Part part, size_t index, size_t block) {
    size_t position = index % block;
    return part == PART_ALL || (part == PART_FIRST ? position == 0 : position >= block / 2);
}

/* With a coarse timer most pairs tie, and the median is exactly 1 whatever the truth. Noise of one step's
 * width restores what the share of unequal pairs says. */
static double dithered(const Pairs *pairs, double ns, guint64 position) {
    return fmax(ns + pairs->step_ns * (random_unit(random_at(pairs->seed, position)) - 0.5), 0.5);
}

/* The order statistics two standard errors to either side give the median's own. */
static Reading median_reading(double *ratios, size_t count, size_t pairs) {
    sort_numbers(ratios, count);
    Reading reading = {quantile(ratios, count, 0.5), 0};
    if (pairs >= PAIR_WINDOW) {
        double reach = sqrt(0.75 / (double)pairs);
        double error = (quantile(ratios, count, 0.5 + reach) - quantile(ratios, count, 0.5 - reach)) / 4;
        reading.variance = error * error;
    }
    return reading;
}

static size_t log_ratios(const double *base, const double *head, size_t pairs, double *ratios) {
    size_t count = 0;
    for (size_t b = 0; b < pairs; b++)
        for (size_t h = b - b % PAIR_WINDOW; h < MIN(b - b % PAIR_WINDOW + PAIR_WINDOW, pairs); h++)
            ratios[count++] = log(base[b] / head[h]);
    return count;
}

/* Where the timer's step is as large as the noise, even that median is off by up to a quarter. The mean of
 * the pairs within a few steps of it is not, since a launch starts anywhere between two ticks. */
static double between_steps(const double *ratios, size_t count, double median, double relative_step) {
    double sum = 0;
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        if (fabs(ratios[i] - median) <= NEAR_STEPS * relative_step) {
            sum += ratios[i];
            near++;
        }
    }
    return near > 0 && 2 * near >= count ? sum / (double)near : median;
}

static double capped_mean(const double *times, size_t count, double cap) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fmin(times[i], cap);
    return sum / (double)count;
}

static double quickest(const double *times, size_t count) {
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, times[i]);
    return least;
}

Readings pairs_read(const Pairs *pairs, Part part) {
    g_autofree double *base = g_new(double, pairs->count);
    g_autofree double *head = g_new(double, pairs->count);
    g_autofree double *ratios = g_new(double, PAIR_WINDOW * pairs->count);
    size_t count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (!part_includes(part, i, pairs->block) || isnan(pairs->base_ns[i]) || isnan(pairs->head_ns[i]))
            continue;
        base[count] = dithered(pairs, pairs->base_ns[i], 2 * i);
        head[count] = dithered(pairs, pairs->head_ns[i], 2 * i + 1);
        count++;
    }
    size_t ratio_count = log_ratios(base, head, count, ratios);
    Readings readings = {median_reading(ratios, ratio_count, count), {NAN, NAN}, 0, (guint)count};
    if (count == 0)
        return readings;
    double base_median_ns = select_median(base, count);
    double head_median_ns = select_median(head, count);
    readings.gap = fmax(log(quickest(base, count) / head_median_ns), 0) +
                   fmin(log(base_median_ns / quickest(head, count)), 0);
    double shorter_ns = fmin(base_median_ns, head_median_ns);
    readings.typical.value =
        between_steps(ratios, ratio_count, readings.typical.value, pairs->step_ns / shorter_ns);
    for (Cap cap = 0; cap < CAP_COUNT; cap++)
        readings.averages[cap] = log(capped_mean(base, count, CAP_MEDIANS[cap] * base_median_ns) /
                                     capped_mean(head, count, CAP_MEDIANS[cap] * head_median_ns));
    return readings;
}

double smallest_step_ns(const double *sorted_ns, size_t count) {
    double step = INFINITY;
    for (size_t i = 1, lowest = 0; i < count; i++) {
        if (sorted_ns[i] - sorted_ns[lowest] > 1) {
            step = fmin(step, sorted_ns[i] - sorted_ns[lowest]);
            lowest = i;
        }
    }
    return step;
}
