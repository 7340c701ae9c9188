/* The "outline" request: what kernels a file has. */
#pragma once

#include "worker/session.h"

/* From {path, defines} to {text, kernels}, or to {text, failure} where the file does not compile. `text` is
 * the source with its headers and without comments. A new reference. */
json_t *outlining_answer(Session *session, const json_t *request, GError **error);
