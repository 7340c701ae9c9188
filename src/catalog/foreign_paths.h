/* A path that is absolute, or leaves its tree, can give one side the other's kernel or program, which would
 * read `same`. */
#pragma once

#include "catalog/request.h"
#include "model/plan.h"

/* Fails where a kernel of the side's plan is a file of the other side, or of the user's checkout, and the
 * side has that file too. A file that only one place has is shared on purpose. */
gboolean foreign_paths_refuse(const Request *request, Side side, const Plan *plan, GError **error);

/* A copy of an argument, a shell line or some options, which the caller frees. Each absolute path in it to
 * such a file or folder is replaced by that of the side's own. `text` may be NULL. */
char *foreign_paths_redirect(const Request *request, Side side, const char *text);
