/* A row's samples as two small histograms, one over the other, in inline SVG. */
#pragma once

#include "report/table.h"

/* Returns the picture and the ends of its axis, or "" if the samples are not loaded. The caller frees it. */
char *distribution_html(const Table *table, const Line *line);
