#include "stats/estimate.h"

#include <math.h>

#include "stats/student.h"
#include "stats/summary.h"

static const double DEVIATION_PER_MEDIAN_DISTANCE = 1.4826; /* in a normal distribution */

static double mean_of(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : NAN;
}

/* The trimmed mean, with its error from the winsorised variance (Yuen, 1974). */
static Estimate trimmed(const Reading *readings, size_t count) {
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = readings[i].value;
    count = sort_numbers(values, count);
    size_t cut = count >= ROUNDS_FOR_TRIMMING ? count / ROUNDS_PER_TRIMMED : 0;
    for (size_t i = 0; i < cut; i++) {
        values[i] = values[cut];
        values[count - 1 - i] = values[count - 1 - cut];
    }
    double kept = (double)(count - 2 * cut);
    double mean = mean_of(values, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (Estimate){mean_of(values + cut, count - 2 * cut), sqrt(squares / (kept * (kept - 1))), kept - 1,
                      (guint)count, NAN};
}

Estimate estimate_weighted(const double *values, const double *weights, size_t count) {
    double total = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
        sum += weights[i] * values[i];
    }
    double mean = sum / total;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(weights[i] * (values[i] - mean), 2);
    double df = (double)count - 1;
    return (Estimate){mean, count > 1 ? sqrt(squares * (double)count / df) / total : NAN, df, (guint)count,
                      NAN};
}

static double median_of(double *values, size_t count) {
    return quantile(values, sort_numbers(values, count), 0.5);
}

/* In some processes the placement of code slows one side's shortest kernels by a fifth. Such rounds are
 * pulled in to a few deviations from the median (Huber, 1964). Returns how many were left alone. */
static size_t pull_in(double *values, size_t count, double least_deviation) {
    g_autofree double *distances = g_memdup2(values, count * sizeof *values);
    double median = median_of(distances, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - median);
    double reach = FARTHEST_DEVIATIONS *
                   fmax(DEVIATION_PER_MEDIAN_DISTANCE * median_of(distances, count), least_deviation);
    size_t inside = 0;
    for (size_t i = 0; i < count; i++) {
        inside += fabs(values[i] - median) <= reach;
        values[i] = CLAMP(values[i], median - reach, median + reach);
    }
    return inside;
}

/* Each round weighs 1 / (its variance + the usual one), so that none can outweigh two usual rounds. The error
 * is from the spread between rounds, and never less than their own variances imply: a few rounds can agree by
 * luck, and a rule that stops when they do would otherwise pick just those. */
static Estimate by_variance(const Reading *readings, size_t count, double usual_variance) {
    g_autofree double *values = g_new(double, count);
    g_autofree double *weights = g_new(double, count);
    double total = 0;
    double within = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = readings[i].value;
        weights[i] = 1 / (readings[i].variance + usual_variance);
        total += weights[i];
        within += weights[i] * weights[i] * readings[i].variance;
    }
    size_t inside = count >= ROUNDS_FOR_TRIMMING ? pull_in(values, count, sqrt(usual_variance)) : count;
    Estimate estimate = estimate_weighted(values, weights, count);
    estimate.error *= (double)count / (double)inside;
    estimate.df = (double)inside - 1;
    estimate.pairs_error = sqrt(within) / total;
    estimate.error = fmax(estimate.error, estimate.pairs_error);
    return estimate;
}

Estimate estimate_robustly(const Reading *readings, size_t count) {
    g_autofree Reading *usable = g_new(Reading, count);
    g_autofree double *variances = g_new(double, count);
    size_t kept = 0;
    gboolean all_known = TRUE;
    for (size_t i = 0; i < count; i++) {
        if (isnan(readings[i].value))
            continue;
        all_known &= readings[i].variance > 0;
        variances[kept] = readings[i].variance;
        usable[kept++] = readings[i];
    }
    return kept > 1 && all_known ? by_variance(usable, kept, select_median(variances, kept))
                                 : trimmed(usable, kept);
}

double estimate_margin(Estimate estimate, double alpha) {
    return isnan(estimate.error) ? NAN : student_critical(alpha, estimate.df) * estimate.error;
}

gboolean estimate_exceeds(Estimate estimate, double bound, double alpha) {
    double excess = fabs(estimate.value) - bound;
    return excess > 0 && !isnan(estimate.error) &&
           2 * student_tail(excess / estimate.error, estimate.df) < alpha;
}
