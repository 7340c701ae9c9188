#include "stats/estimate.h"

#include <math.h>

#include "stats/student.h"
#include "stats/summary.h"

enum { ROUNDS_FOR_TRIMMING = 8, ROUNDS_PER_TRIMMED = 5 };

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
    double squares = variance_of(values, count) * ((double)count - 1);
    return (Estimate){count ? mean_of(values + cut, count - 2 * cut) : NAN,
                      sqrt(squares / (kept * (kept - 1))), kept - 1, (guint)count};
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
    return (Estimate){mean, count > 1 ? sqrt(squares * (double)count / df) / total : NAN, df, (guint)count};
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
    Estimate estimate = estimate_weighted(values, weights, count);
    estimate.error = fmax(estimate.error, sqrt(within) / total);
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
