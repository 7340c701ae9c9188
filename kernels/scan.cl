// Inclusive sums in the element type T: scan_totals, then scan, with one element of `totals` for each group.

#define IN T
#define SUM T
#define OUT T
#define TERM(x) (x)
#include "sweep.h"

SWEEP_KERNEL void scan_totals(global T *totals, global const T *x, uint n) {
    WORKSPACE(space);
    total_segment(totals, x, n, space);
}

SWEEP_KERNEL void scan(global T *sums, global const T *x, global const T *totals, uint n) {
    WORKSPACE(space);
    scan_segment(sums, x, totals, n, space);
}
