// The coordinates of a mask's nonzero elements, from its running sum: an element is nonzero where the sum
// rises, and the sum is then its rank. `shape` is row-major, and each element gets `dimensions` coordinates
// in a row.

#define GROUP 256
#define NONZERO_KERNEL(name)                                                                                 \
    __attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void name(                                     \
        global uint *coordinates, global const uint *sums, global const uint *shape, uint dimensions,        \
        uint n)

// tile[1 + item] is the work-item's own sum.
static void load_sums(local uint *tile, global const uint *sums, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        tile[1 + get_local_id(0)] = sums[i];
}

// tile[0] is the sum before the group.
static void load_halo(local uint *tile, global const uint *sums) {
    size_t i = get_global_id(0);
    if (get_local_id(0) == 0)
        tile[0] = i ? sums[i - 1] : 0;
}

// `before` is the slot of the sum before this work-item's. Division yields the last dimension first.
static void write_if_risen(global uint *coordinates, local const uint *tile, size_t before,
                           global const uint *shape, uint dimensions, uint n) {
    if (get_global_id(0) >= n)
        return;
    uint rank = tile[1 + get_local_id(0)];
    if (rank <= tile[before])
        return;
    uint rest = get_global_id(0);
    for (uint d = dimensions; d-- > 0;) {
        uint extent = shape[d];
        coordinates[(size_t)(rank - 1) * dimensions + d] = rest % extent;
        rest /= extent;
    }
}

NONZERO_KERNEL(nonzero) {
    local uint tile[1 + GROUP];
    load_sums(tile, sums, n);
    load_halo(tile, sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_if_risen(coordinates, tile, get_local_id(0), shape, dimensions, n);
}

// Faulty: a work-item may read its neighbour's slot before it is filled.
NONZERO_KERNEL(nonzero_no_barrier) {
    local uint tile[1 + GROUP];
    load_sums(tile, sums, n);
    load_halo(tile, sums);
    write_if_risen(coordinates, tile, get_local_id(0), shape, dimensions, n);
}

// Faulty: with no halo a group's first work-item has only itself to compare with, and never sees a rise.
NONZERO_KERNEL(nonzero_no_halo) {
    local uint tile[1 + GROUP];
    load_sums(tile, sums, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_if_risen(coordinates, tile, max(get_local_id(0), (size_t)1), shape, dimensions, n);
}
