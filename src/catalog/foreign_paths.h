/* A path that is absolute, or leaves its tree, can give one side the other's kernel or program, which would
 * read `same`. */
#pragma once

#include "catalog/request.h"
#include "model/plan.h"

/* Fails where a kernel of the side's plan is a file of the other side, or of the user's checkout, and the
 * side has that file too. A file that only one place has is shared on purpose. */
gboolean foreign_paths_refuse(const Request *request, Side side, const Plan *plan, GError **error);

/* Replaces an absolute path to such a program by that of the side's own, which must have been built. */
void foreign_paths_redirect(const Request *request, Side side, char **program);
