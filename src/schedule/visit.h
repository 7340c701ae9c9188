/* One round's visit to one case: a warm-up, then blocks of each side in turns. Samples at the same place in
 * two such blocks are a pair. The order of two blocks is drawn at random, and reversed for the next two. */
#pragma once

#include "schedule/sample.h"

typedef struct {
    gboolean sides[SIDE_COUNT]; /* which ones to time */
    double seconds;             /* for the warm-up and the pairs; the least number of pairs is taken anyway */
    gboolean long_blocks;
    guint32 seed;
    guint round;
} VisitOrder;

/* Appends the samples to the round, and sets its block. */
gboolean visit_case(const SampleSource *source, const VisitOrder *order, Round *round, GError **error);

/* The side that takes the first (0) or second (1) place in a turn. */
Side side_in_turn(guint64 seed, guint turn, guint place);

void round_add_samples(Round *round, Side side, const Sample *samples, guint count);
