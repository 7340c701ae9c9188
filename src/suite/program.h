/* What can be asked of a program's source and headers. */
#pragma once

#include "model/plan.h"

/* Fails if one of the headers is no longer what the digest says. A compiler reads them for itself. */
gboolean program_is_current(const Program *program, GError **error);

/* Whether `text` has an identifier that starts with `prefix`, or a define or option names one. */
gboolean program_mentions(const Program *program, const char *prefix);

static inline gboolean program_mentions_local_memory(const Program *program) {
    return program_mentions(program, "local") || program_mentions(program, "__local");
}
