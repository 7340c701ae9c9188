#include "stats/evidence.h"

#include <math.h>

Evidence evidence_from(const Pairs *pairs, double base_ns) {
    Readings all = pairs_read(pairs, PART_ALL);
    if (pairs->block == 1)
        return (Evidence){all, all, {NAN, 0}, FALSE, base_ns};
    Readings settled = pairs_read(pairs, PART_SETTLED);
    Reading first = pairs_read(pairs, PART_FIRST).typical;
    Reading shift = {settled.typical.value - first.value,
                     first.variance > 0 ? settled.typical.variance + first.variance : 0};
    return (Evidence){all, settled, shift, pairs->block == SHORT_BLOCK, base_ns};
}

View evidence_view(const Evidence *rounds, size_t count, gboolean settled) {
    g_autofree Reading *typical = g_new(Reading, count);
    g_autofree double *averages = g_new(double, CAP_COUNT *count);
    g_autofree double *sizes = g_new(double, count);
    size_t kept = 0;
    guint pairs = 0;
    for (size_t i = 0; i < count; i++) {
        const Readings *readings = settled ? &rounds[i].settled : &rounds[i].all;
        if ((settled && rounds[i].is_short) || readings->pairs == 0)
            continue;
        typical[kept] = readings->typical;
        for (Cap cap = 0; cap < CAP_COUNT; cap++)
            averages[cap * count + kept] = readings->averages[cap];
        sizes[kept++] = readings->pairs;
        pairs += readings->pairs;
    }
    View view = {.typical = estimate_robustly(typical, kept), .pairs = pairs};
    /* Weighing averages by their variance would discount just the rounds that have slow launches. */
    for (Cap cap = 0; cap < CAP_COUNT; cap++)
        view.averages[cap] = estimate_weighted(averages + cap * count, sizes, kept);
    return view;
}

Estimate evidence_shift(const Evidence *rounds, size_t count) {
    g_autofree Reading *shifts = g_new(Reading, count);
    for (size_t i = 0; i < count; i++)
        shifts[i] = rounds[i].shift;
    return estimate_robustly(shifts, count);
}
