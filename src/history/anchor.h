/* Pairs the two ends of each stretch of commits in which a row changed several times and never stepped. One
 * pair sees a creep that no link can, and has none of the errors that add up between. */
#pragma once

#include "history/track.h"

/* Measures and stores the anchor pairs that are missing for stretches that reach into the span. */
gboolean anchor_span(Lab *lab, const History *history, const Span *span, GError **error);
