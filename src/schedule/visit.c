#include "schedule/visit.h"

#include "stats/policy.h"
#include "support/random.h"

Side side_in_turn(guint64 seed, guint turn, guint place) {
    return (Side)((random_at(seed, turn / 2) + turn + place) % SIDE_COUNT);
}

typedef struct {
    const SampleSource *source;
    const VisitOrder *order;
    guint turns;
    Sample samples[SIDE_COUNT][MAX_BLOCK]; /* of the last turn */
} Turns;

static gboolean take_turn(Turns *turns, guint block, GError **error) {
    guint turn = turns->turns++;
    for (guint place = 0; place < SIDE_COUNT; place++) {
        Side side = side_in_turn(turns->order->seed, turn, place);
        if (turns->order->sides[side] &&
            !turns->source->take(turns->source->state, side, block, turns->samples[side], error))
            return FALSE;
    }
    return TRUE;
}

void round_add_samples(Round *round, Side side, const Sample *samples, guint count) {
    for (guint i = 0; i < count; i++)
        for (Metric metric = 0; metric < METRIC_COUNT; metric++)
            g_array_append_val(round->samples_ns[side][metric], samples[i].ns[metric]);
}

static void keep_turn(const Turns *turns, Round *round) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        round_add_samples(round, side, turns->samples[side], turns->order->sides[side] ? round->block : 0);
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
    if (cost_ns >= FIRST_SAMPLE_COUNTS_NS) {
        keep_turn(&turns, round);
        return TRUE;
    }
    gint64 start_ns = now_ns(&turns);
    if (!(cost_ns > NO_WARM_UP_NS) &&
        !warm_up(&turns, start_ns + (gint64)(WARM_UP_SHARE * order->seconds * 1e9), &cost_ns, error))
        return FALSE;
    const struct BlockSizes *sizes = BLOCK_SIZES;
    while (cost_ns >= sizes->below_ns)
        sizes++;
    gboolean paired = order->sides[SIDE_BASE] && order->sides[SIDE_HEAD];
    round->block = !paired ? 1 : order->long_blocks ? sizes->long_block : sizes->short_block;
    turns.turns += turns.turns % 2;
    gint64 end_ns = start_ns + (gint64)(order->seconds * 1e9);
    for (guint pairs = 0;
         pairs < sizes->min_pairs || (pairs < MAX_PAIRS && (turns.turns % 2 || now_ns(&turns) < end_ns));
         pairs += round->block) {
        if (!take_turn(&turns, round->block, error))
            return FALSE;
        keep_turn(&turns, round);
    }
    return TRUE;
}
