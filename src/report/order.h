/* The order in which people expect rows' names. */
#pragma once

#include "model/run.h"

/* Like strcmp(), but part by part, with numbers by value and the time_to_load rows last. */
int order_names(const char *a, const char *b);

/* The run's rows in that order. The caller owns the array, and the run the rows. */
GPtrArray *order_rows(const Run *run);

/* The value of the part of a name that starts here and ends at the next slash; NAN if it is no number. */
double part_number(const char *part);
