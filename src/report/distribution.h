/* A row's samples as two small histograms, one over the other, in inline SVG. */
#pragma once

#include "report/table.h"

/* Appends the picture and the ends of its axis; nothing where the raw samples are not there. */
void distribution_append(GString *out, const Table *table, const Line *line);
