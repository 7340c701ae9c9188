/* The requests that a worker answers. */
#pragma once

#include "worker/session.h"

/* The reply, a new reference. */
json_t *ops_answer(Session *session, const json_t *request, GError **error);
