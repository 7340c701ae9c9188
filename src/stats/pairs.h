/* From one round's pairs to that round's readings of the log ratio, base over head. */
#pragma once

#include <glib.h>

typedef struct {
    double value;    /* NAN where the round has none */
    double variance; /* of the value, from the round's own pairs; 0 where they are too few to tell */
} Reading;

typedef struct {
    const double *base_ns, *head_ns; /* element i of both is pair i; NAN where dropped */
    size_t count;
    size_t run;     /* this many pairs in a row come from one block of each side, and are not independent */
    double step_ns; /* of the timer */
    guint64 seed;
} Pairs;

typedef struct {
    Reading typical; /* of the launches in the middle */
    Reading average; /* of the mean times, which also move when only some launches change */
    guint pairs;     /* that were not dropped */
} RoundReadings;

RoundReadings pairs_read(const Pairs *pairs);

/* The smallest gap above 1 ns between sorted times; infinite where there is none. */
double smallest_step_ns(const double *sorted_ns, size_t count);
