/* A table's lines as curves: the last number in a row's name is its size, and the rest names its curve. */
#pragma once

#include "report/table.h"

typedef struct {
    double size;
    const Line *line;
} Point;

typedef struct {
    char *family;   /* the benchmark's name */
    char *name;     /* without the family's, and without the size; may be empty */
    GArray *points; /* Point, by size */
} Curve;

/* A list of Curve, which the caller owns. It has the table's order, which keeps a family's curves together.
 * Rows without a size are in none. */
GPtrArray *curves_of_table(const Table *table);
