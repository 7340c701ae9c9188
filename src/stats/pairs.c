#include "stats/pairs.h"

#include <math.h>

#include "stats/summary.h"
#include "support/random.h"

RoundReadings pairs_read(const Pairs *pairs) {
    g_autofree double *ratios = g_new(double, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        ratios[i] = log(pairs->base_ns[i] / pairs->head_ns[i]);
    size_t count = sort_numbers(ratios, pairs->count);
    Reading reading = {quantile(ratios, count, 0.5), 0};
    return (RoundReadings){reading, reading, (guint)count};
}

double smallest_step_ns(const double *sorted_ns, size_t count) {
    double step = INFINITY;
    for (size_t i = 1; i < count; i++)
        if (sorted_ns[i] - sorted_ns[i - 1] > 1)
            step = MIN(step, sorted_ns[i] - sorted_ns[i - 1]);
    return step;
}
