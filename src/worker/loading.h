/* The worker's half of time_to_load: it builds programs from source, and says how long each phase took. */
#pragma once

#include "worker/session.h"

/* The phases are the platform, the context, each build and the first launches. Reading the suite and filling
 * buffers are in none of them. */
gboolean loading_time(Session *session, const Question *question, Answer *answer, GError **error);
