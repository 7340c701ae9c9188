/* A table's lines as curves: the last number in a row's name is its size, and the rest names its curve. */
#pragma once

#include "report/table.h"

typedef struct {
    double size;
    const Line *line;
} Point;

typedef struct {
    char *name;     /* without the family's, and without the size; may be empty */
    GArray *points; /* Point, by size */
} Curve;

/* The curves of one benchmark. */
typedef struct {
    char *name;
    GPtrArray *curves; /* Curve */
} Family;

/* A list of Family, in the table's order, which the caller owns. Rows without a size are in none. */
GPtrArray *curves_of_table(const Table *table);
