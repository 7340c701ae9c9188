/* The worker's half of time_to_load: it builds programs from source, and says how long each phase took. */
#pragma once

#include "worker/session.h"

/* The request has "programs", each a case and a position among its programs, and for a cold load the "cases"
 * whose kernels to launch once. The reply has "started_ns" on the monotonic clock; "phases_ns" for the
 * platform, the context, each build and, where cases are given, the launches; and "failures": the programs
 * that did not build. Reading the suite and filling buffers are in no phase. */
json_t *loading_time(Session *session, const json_t *request, GError **error);
