#include "schedule/visit.h"

#include <math.h>

#include "stats/rule.h"
#include "support/random.h"

enum { MAX_BLOCK = 16, MAX_PAIRS = 2048 };
static const double WARM_UP_SHARE = 0.1;
/* A launch this long needs no warm-up: its first sample counts. */
static const double NO_WARM_UP_NS = 1e9;

/* What suits a case whose slower side takes less than `below_ns` a sample. The longer a launch, the less of
 * it goes on filling caches. */
static const struct Pace {
    double below_ns;
    guint short_block, long_block, min_pairs;
} PACES[] = {
    {1e5, SHORT_BLOCK, MAX_BLOCK, 12},
    {2e6, SHORT_BLOCK, 8, 12},
    {1e7, SHORT_BLOCK, 8, 4},
    {1e8, SHORT_BLOCK, 4, 4},
    {5e8, 1, 1, 2},
    {INFINITY, 1, 1, 1},
};

typedef struct {
    const SampleSource *source;
    const VisitOrder *order;
    guint turns;
    Sample samples[SIDE_COUNT][MAX_BLOCK]; /* of the last turn */
} Turns;

static gboolean take_turn(Turns *turns, guint block, GError **error) {
    guint64 first = random_at(turns->order->seed, turns->turns / 2) + turns->turns;
    turns->turns++;
    for (guint i = 0; i < SIDE_COUNT; i++) {
        Side side = (Side)((first + i) % SIDE_COUNT);
        if (turns->order->sides[side] &&
            !turns->source->take(turns->source->state, side, block, turns->samples[side], error))
            return FALSE;
    }
    return TRUE;
}

static void keep_turn(const Turns *turns, Round *round) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (guint i = 0; turns->order->sides[side] && i < round->block; i++)
            for (Metric metric = 0; metric < METRIC_COUNT; metric++)
                g_array_append_val(round->samples_ns[side][metric], turns->samples[side][i].ns[metric]);
}

static double slower_side_ns(const Turns *turns, Metric metric) {
    return fmax(turns->samples[SIDE_BASE][0].ns[metric], turns->samples[SIDE_HEAD][0].ns[metric]);
}

static gint64 now_ns(const Turns *turns) {
    return turns->source->now_ns(turns->source->state);
}

/* Gives what a sample of the slower side costs when nothing disturbs it. */
static gboolean warm_up(Turns *turns, gint64 until_ns, double *cost_ns, GError **error) {
    *cost_ns = INFINITY;
    do {
        if (!take_turn(turns, 1, error))
            return FALSE;
        *cost_ns = fmin(*cost_ns, slower_side_ns(turns, METRIC_WALL));
    } while (now_ns(turns) < until_ns && turns->turns < MAX_PAIRS);
    return TRUE;
}

gboolean visit_case(const SampleSource *source, const VisitOrder *order, Round *round, GError **error) {
    Turns turns = {.source = source, .order = order};
    /* The first launch may compile and touch fresh memory, so the visit's time starts after it. */
    if (!take_turn(&turns, 1, error))
        return FALSE;
    double cost_ns = slower_side_ns(&turns, METRIC_DEVICE);
    if (cost_ns >= NO_WARM_UP_NS) {
        keep_turn(&turns, round);
        return TRUE;
    }
    gint64 start_ns = now_ns(&turns);
    if (!(cost_ns > 1e8) &&
        !warm_up(&turns, start_ns + (gint64)(WARM_UP_SHARE * order->seconds * 1e9), &cost_ns, error))
        return FALSE;
    const struct Pace *pace = PACES;
    while (cost_ns >= pace->below_ns)
        pace++;
    gboolean paired = order->sides[SIDE_BASE] && order->sides[SIDE_HEAD];
    round->block = !paired ? 1 : order->long_blocks ? pace->long_block : pace->short_block;
    turns.turns += turns.turns % 2;
    gint64 end_ns = start_ns + (gint64)(order->seconds * 1e9);
    for (guint pairs = 0;
         pairs < pace->min_pairs || (pairs < MAX_PAIRS && (turns.turns % 2 || now_ns(&turns) < end_ns));
         pairs += round->block) {
        if (!take_turn(&turns, round->block, error))
            return FALSE;
        keep_turn(&turns, round);
    }
    return TRUE;
}
