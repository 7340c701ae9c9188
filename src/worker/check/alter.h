/* Builds a case's kernels in the altered forms that some detectors need. */
#pragma once

#include "worker/subject.h"

/* As subject_calls(). `unoptimised` keeps every access to global memory that the source has; `reversed`
 * renumbers work-items and groups from the other end. */
GPtrArray *altered_calls(const Subject *subject, gboolean unoptimised, gboolean reversed, GError **error);
