// What follows from a mask of bytes, in which any value but 0 selects. mask_totals comes first, with one
// element of `totals` for each group; then mask_positions or extract, in the element type T.

#define IN uchar
#define SUM uint
#define OUT T
#define TERM(x) min(x, (uchar)1)
#include "sweep.h"

SWEEP_KERNEL void mask_totals(global uint *totals, global const uchar *mask, uint n) {
    WORKSPACE(space);
    total_segment(totals, mask, n, space);
}

// positions[i] = how many of mask[0..i] select.
SWEEP_KERNEL void mask_positions(global T *positions, global const uchar *mask, global const uint *totals,
                                 uint n) {
    WORKSPACE(space);
    scan_segment(positions, mask, totals, n, space);
}

#ifdef SERIAL
static void extract_segment(global T *kept, global uint *total, global const T *x, global const uchar *mask,
                            global const uint *totals, uint n, local Workspace *space) {
    if (!leads_bundle(get_group_id(0)))
        return;
    Segment segment = segments_of(get_group_id(0), BUNDLE, n);
    // Storing every element avoids a branch that cannot be predicted. A selected one overwrites those before
    // it, so the loop has to end on one.
    while (segment.end > segment.start && !mask[segment.end - 1])
        segment.end--;
    size_t count = sum_before_segment(totals, get_group_id(0));
    for (size_t i = segment.start; i < segment.end; i++) {
        kept[count] = x[i];
        count += mask[i] != 0;
    }
    if (get_group_id(0) + BUNDLE >= get_num_groups(0))
        *total = count;
}
#else
static void extract_segment(global T *kept, global uint *total, global const T *x, global const uchar *mask,
                            global const uint *totals, uint n, local Workspace *space) {
    Segment segment = own_segment(n);
    uint count = sum_before_segment(totals, space);
    for (size_t start = segment.start; start < segment.end; start += TILE) {
        uint length = tile_length(segment, start);
        uint selected[ITEMS];
        T values[ITEMS];
        load_terms(selected, mask + start, length);
#pragma unroll
        for (uint k = 0; k < ITEMS; k++)
            values[k] = striped(k) < length ? x[start + striped(k)] : 0;
        count = scan_tile(selected, count, space);
#pragma unroll
        for (uint k = 0; k < ITEMS; k++)
            if (selected[k])
                kept[space->tile[striped(k)] - 1] = values[k];
    }
    if (get_global_id(0) == get_global_size(0) - 1)
        *total = count;
}
#endif

// kept = x[mask], and *count = its length. Nothing past that length is written.
SWEEP_KERNEL void extract(global T *kept, global uint *count, global const T *x, global const uchar *mask,
                          global const uint *totals, uint n) {
    WORKSPACE(space);
    extract_segment(kept, count, x, mask, totals, n, space);
}
