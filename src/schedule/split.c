#include "schedule/split.h"

#include <math.h>

typedef struct {
    const SplitSides *sides;
    Timer *timer;
} Split;

/* Once one side is led the other is told to follow, or it would seem slower by the host's delays. */
static gboolean take(void *state, Side side, guint count, Sample *samples, GError **error) {
    const Split *split = state;
    Timer so_far = *split->timer;
    Timer own = {0};
    g_autoptr(Round) block = split->sides->take(split->sides->state, side, count, so_far.is_led, &own, error);
    *split->timer = (Timer){fmax(so_far.tick_ns, own.tick_ns), fmax(so_far.stated_ns, own.stated_ns),
                            so_far.is_off_rate || own.is_off_rate, so_far.is_led || own.is_led};
    for (guint i = 0; block && i < count; i++)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            samples[i].ns[metric] = g_array_index(block->samples_ns[side][metric], double, i);
    return block != NULL;
}

static gint64 now_ns(void *state) {
    const SplitSides *sides = ((const Split *)state)->sides;
    return sides->now_ns(sides->state);
}

Round *split_visit(const SplitSides *sides, const VisitOrder *order, Timer *timer, GError **error) {
    g_autoptr(Round) round = round_new(0);
    return visit_case(&(SampleSource){take, now_ns, &(Split){sides, timer}}, order, round, error)
               ? g_steal_pointer(&round)
               : NULL;
}
