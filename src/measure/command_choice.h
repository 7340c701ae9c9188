/* The part of a selection that is about whole programs. */
#pragma once

#include "measure/selection.h"

/* Fills `selection->commands` from the request's program, or else from the suites. */
void commands_declare(Selection *selection, const Request *request);

/* Keeps those that have taken a filter and belong to this shard, each counted as one row of the table, and
 * gets their command lines. */
gboolean commands_choose(Selection *selection, const Request *request, GError **error);
