/* What a run leaves in `scratch` and `output` buffers is one more poison, since each timed sample starts on
 * it.
 */
#pragma once

#include "worker/check/dependence.h"

/* Runs the case on its own leftovers. Results that follow them are a fault. With `will_time`, a time or a
 * scratch buffer that follows them is noted, so that timing resets the buffers before each sample. */
gboolean leftovers_probe(const Inquiry *inquiry, gboolean will_time, GError **error);
