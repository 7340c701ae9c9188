/* Holds the runtime to expect_local_memory(). */
#pragma once

#include "model/check.h"
#include "worker/subject.h"

/* A kernel that the case launches is asked with that launch's arguments set; `calls` has one for each step.
 */
gboolean local_memory_check(const Subject *subject, const GPtrArray *calls, Check *check, GError **error);
