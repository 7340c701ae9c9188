// The two passes of a prefix sum. The elements are cut into one segment for each work-group: the first pass
// totals each segment, and the second scans it, starting from the totals before it. No group waits for
// another. Any number of groups is right, if both passes have the same. There are fewer than 2^32 elements.
//
// The includer defines the types IN (read), SUM (added) and OUT (written), and TERM(x), which makes an IN or
// a vector of them into what is added.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GROUP 256
#define SWEEP_KERNEL __attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel

// Odd, so that work-items that each walk their own stretch of a tile use different banks of local memory.
#ifndef ITEMS
#define ITEMS 11
#endif
#define TILE (GROUP * ITEMS)

// A CPU runs a group on one core, where barriers only cost time, so there one work-item does the group's
// work. Intel's CPU runtime compiles for SPIR, and is known by an extension. COOPERATIVE forces the GPU's
// way.
#if !defined(COOPERATIVE) && (defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint))
#define SERIAL
#endif

typedef struct {
    size_t start, end;
} Segment;

// The segments of `count` groups from `first` on: whole tiles, but for the end of the data. They may be
// empty.
static Segment segments_of(size_t first, size_t count, uint n) {
    uint tiles = n / TILE + (n % TILE != 0);
    uint groups = get_num_groups(0);
    ulong length = (ulong)((tiles + groups - 1) / groups) * TILE;
    Segment segment = {min(first * length, (ulong)n), min((first + count) * length, (ulong)n)};
    return segment;
}

// One of the passes takes the segments from the last to the first, so that the second starts with what the
// first left in the cache.
static size_t mirrored_group(void) {
    return get_num_groups(0) - 1 - get_group_id(0);
}

#ifdef SERIAL
#include "sweep_serial.h"
#else
#include "sweep_cooperative.h"
#endif
