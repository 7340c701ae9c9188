/* One round's visit to one case: a warm-up, then pairs in random order. */
#pragma once

#include "measure/sample.h"

typedef struct {
    gboolean sides[SIDE_COUNT]; /* which ones to time */
    double seconds;             /* for the warm-up and the pairs; the least number of pairs is taken anyway */
    guint32 seed;
} VisitOrder;

/* Appends the samples to the round, and sets its block. */
gboolean visit_case(const SampleSource *source, const VisitOrder *order, Round *round, GError **error);
