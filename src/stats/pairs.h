/* From one round's pairs to that round's readings of the log ratio, base over head. */
#pragma once

#include "stats/policy.h"

typedef struct {
    double value;    /* NAN where the round has none */
    double variance; /* of the value, from the round's own pairs; 0 where they are too few to tell */
} Reading;

typedef struct {
    const double *base_ns, *head_ns; /* element i of both is pair i; NAN where dropped */
    size_t count;
    size_t block;   /* each side's samples were taken this many in a row */
    double step_ns; /* of the timer */
    guint64 seed;
} Pairs;

typedef struct {
    Reading typical;            /* the median */
    double averages[CAP_COUNT]; /* of the mean times, which also move when only some launches change */
    double gap;  /* between one side's median and even the quickest of the other's; 0 where there is none */
    guint pairs; /* that were not dropped */
} Readings;

/* The first samples of a block meet the caches as the other side left them; the last have settled. */
typedef enum { PART_ALL, PART_FIRST, PART_SETTLED } Part;

gboolean part_includes(Part part, size_t index, size_t block);

Readings pairs_read(const Pairs *pairs, Part part);

/* The smallest step between sorted times, which may be off by 1 ns from rounding; infinite where there is
 * none. */
double smallest_step_ns(const double *sorted_ns, size_t count);
