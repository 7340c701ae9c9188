/* The part of a history's line that is being tracked. */
#pragma once

#include "history/pairing.h"
#include "history/track.h"

typedef struct {
    int first, last; /* positions; both are included */
    TrackListener *listen;
} Span;
