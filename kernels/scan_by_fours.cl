// A second pass for scan_totals in which each work-item stores 4 consecutive sums, and its negative control.

#define COOPERATIVE
#define ITEMS 4
#include "scan.cl"

static void store_by_fours(global T *sums, global const T *x, global const T *totals, uint n, uint count_bits,
                           local Workspace *space) {
    Segment segment = own_segment(n);
    T carry = sum_before_segment(totals, space);
    for (size_t start = segment.start; start < segment.end; start += TILE) {
        T terms[ITEMS];
        load_terms(terms, x + start, tile_length(segment, start));
        carry = scan_tile(terms, carry, space);
        uint slot = get_local_id(0) * ITEMS;
        uint left = (start + slot < n ? n - (start + slot) : 0) & count_bits;
        for (uint k = 0; k < ITEMS; k++)
            if (k < left)
                sums[start + slot + k] = space->tile[slot + k];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

SWEEP_KERNEL void scan_by_fours(global T *sums, global const T *x, global const T *totals, uint n) {
    WORKSPACE(space);
    store_by_fours(sums, x, totals, n, UINT_MAX, space);
}

// Faulty: the count of elements left to store is cut to 16 bits.
SWEEP_KERNEL void scan_short_count(global T *sums, global const T *x, global const T *totals, uint n) {
    WORKSPACE(space);
    store_by_fours(sums, x, totals, n, USHRT_MAX, space);
}
