/* The whole job: from a request to the run that answers it. */
#pragma once

#include "catalog/request.h"

/* Checks the chosen cases and, unless the kind is RUN_CHECK, times them. The caller owns the run. */
Run *measure_request(const Request *request, GError **error);
