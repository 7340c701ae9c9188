#include "measure/visit.h"

#include <math.h>
#include <stdlib.h>

#include "support/random.h"

gboolean visit_case(const SampleSource *source, const VisitOrder *order, Round *round, GError **error) {
    guint block = g_getenv("X_BLOCK") ? (guint)atoi(g_getenv("X_BLOCK")) : 1;
    round->block = block;
    Sample samples[64];
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (order->sides[side] && !source->take(source->state, side, 2, samples, error))
            return FALSE;
    gint64 end_ns = source->now_ns(source->state) + (gint64)(order->seconds * 1e9);
    for (guint pair = 0; pair % 2 || pair < 2 || source->now_ns(source->state) < end_ns; pair++) {
        guint first = (random_at(order->seed, pair / 2) + pair) % 2;
        for (guint i = 0; i < 2; i++) {
            Side side = (first + i) % 2;
            if (!order->sides[side])
                continue;
            if (!source->take(source->state, side, block, samples, error))
                return FALSE;
            for (guint k = 0; k < block; k++)
                for (Metric metric = 0; metric < METRIC_COUNT; metric++)
                    g_array_append_val(round->samples_ns[side][metric], samples[k].ns[metric]);
        }
    }
    return TRUE;
}
