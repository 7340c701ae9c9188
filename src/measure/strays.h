/* A path that is absolute, or leaves its tree, can give one side the other's kernel, which would read `same`.
 */
#pragma once

#include "measure/request.h"
#include "suite/plan.h"

/* Fails where a kernel of the side's plan is a file of the other side, or of the user's checkout, and the
 * side has that file too. A file that only one place has is shared on purpose. */
gboolean strays_refuse(const Request *request, Side side, const Plan *plan, GError **error);
