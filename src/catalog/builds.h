/* Runs the shell lines that make a side's programs and generated files. */
#pragma once

#include "catalog/request.h"

/* Runs the line in the side's folder, unless it has run there before. A failure is ERROR_BUILD, with the end
 * of the line's output. */
gboolean side_build(const Request *request, Side side, const char *line, GError **error);

/* The caller frees it. */
char *side_folder(const Request *request, Side side);

/* Whether a K=V entry sets something that a runtime reads. Only those values may be stored or shown. */
gboolean is_runtime_setting(const char *entry);
/* A program's output is stored and posted, so this masks the values of the side's other variables in it. */
void side_hide_values(const Request *request, Side side, GError *failure);
