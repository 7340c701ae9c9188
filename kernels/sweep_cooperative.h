// The passes of sweep.h for a GPU: a group moves through its segment a tile at a time. Neighbouring
// work-items load and store neighbouring elements, and in between each scans ITEMS consecutive ones in local
// memory.

typedef struct {
    SUM tile[TILE];
    SUM ladder[2][GROUP];
} Workspace;
#define WORKSPACE(name) local Workspace name[1]

// The sum of the values of the work-items before this one, and in `total` of all. A barrier must come between
// two calls.
static SUM scan_group(SUM value, SUM *total, local Workspace *space) {
    uint item = get_local_id(0);
    uint side = 0;
    space->ladder[side][item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < GROUP; step *= 2) {
        if (item >= step)
            value += space->ladder[side][item - step];
        side ^= 1;
        space->ladder[side][item] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *total = space->ladder[side][GROUP - 1];
    return item ? space->ladder[side][item - 1] : 0;
}

static SUM sum_before_segment(global const SUM *totals, local Workspace *space) {
    SUM share = 0;
    for (uint group = get_local_id(0); group < get_group_id(0); group += GROUP)
        share += totals[group];
    SUM sum;
    scan_group(share, &sum, space);
    return sum;
}

static Segment own_segment(uint n) {
    return segments_of(get_group_id(0), 1, n);
}

static uint tile_length(Segment segment, size_t start) {
    return min(segment.end - start, (size_t)TILE);
}

// Where this work-item's k-th load or store of a tile goes.
static uint striped(uint k) {
    return k * GROUP + get_local_id(0);
}

// All loads are issued before any is used, so that they wait for memory together.
static void load_terms(SUM terms[ITEMS], global const IN *in, uint length) {
#pragma unroll
    for (uint k = 0; k < ITEMS; k++)
        terms[k] = striped(k) < length ? TERM(in[striped(k)]) : 0;
}

// Leaves the running sums of the terms, from `carry` on, in the tile, and returns the last.
static SUM scan_tile(const SUM terms[ITEMS], SUM carry, local Workspace *space) {
#pragma unroll
    for (uint k = 0; k < ITEMS; k++)
        space->tile[striped(k)] = terms[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    local SUM *stretch = space->tile + get_local_id(0) * ITEMS;
    SUM sum = 0;
#pragma unroll
    for (uint k = 0; k < ITEMS; k++)
        sum += stretch[k];
    SUM total;
    sum = carry + scan_group(sum, &total, space);
#pragma unroll
    for (uint k = 0; k < ITEMS; k++) {
        sum += stretch[k];
        stretch[k] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return carry + total;
}

static void total_segment(global SUM *totals, global const IN *in, uint n, local Workspace *space) {
    Segment segment = segments_of(mirrored_group(), 1, n);
    SUM share = 0;
    for (size_t start = segment.start; start < segment.end; start += TILE) {
        SUM terms[ITEMS];
        load_terms(terms, in + start, tile_length(segment, start));
#pragma unroll
        for (uint k = 0; k < ITEMS; k++)
            share += terms[k];
    }
    SUM total;
    scan_group(share, &total, space);
    if (get_local_id(0) == 0)
        totals[mirrored_group()] = total;
}

// A work-item reads back only the slots that it fills for the next tile, so tiles need no barrier between
// them.
static void scan_segment(global OUT *out, global const IN *in, global const SUM *totals, uint n,
                         local Workspace *space) {
    Segment segment = own_segment(n);
    SUM carry = sum_before_segment(totals, space);
    for (size_t start = segment.start; start < segment.end; start += TILE) {
        uint length = tile_length(segment, start);
        SUM terms[ITEMS];
        load_terms(terms, in + start, length);
        carry = scan_tile(terms, carry, space);
#pragma unroll
        for (uint k = 0; k < ITEMS; k++)
            if (striped(k) < length)
                out[start + striped(k)] = space->tile[striped(k)];
    }
}
