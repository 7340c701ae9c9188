/* Gives each row a link at each commit of a span, and stores them as it goes. */
#pragma once

#include "history/track.h"

/* The history holds what is stored for the lab's device and rows. */
gboolean walk_span(Lab *lab, const History *history, const Span *span, GError **error);
