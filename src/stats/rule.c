#include "stats/rule.h"

#include <math.h>

#include "stats/student.h"
#include "stats/summary.h"

static const double TABLE_ALPHA = 0.01;

Estimate estimate_from(const Reading *readings, size_t count) {
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = readings[i].value;
    count = sort_numbers(values, count);
    return (Estimate){mean_of(values, count), sqrt(variance_of(values, count) / (double)count),
                      (double)count - 1};
}

double estimate_margin(Estimate estimate, double alpha) {
    return isnan(estimate.error) ? NAN : student_critical(alpha, estimate.df) * estimate.error;
}

Decision rule_decide(const Rule *rule, Estimate typical, G_GNUC_UNUSED Estimate average) {
    double threshold = log1p(rule->threshold_pct / 100);
    double size = fabs(typical.value);
    Verdict verdict = VERDICT_UNSURE;
    if (size > threshold && size - estimate_margin(typical, TABLE_ALPHA / rule->table_rows) > threshold / 2)
        verdict = typical.value > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
    else if (size + estimate_margin(typical, 0.05) < threshold)
        verdict = VERDICT_SAME;
    return (Decision){verdict, typical, FALSE};
}
