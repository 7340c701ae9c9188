// Each work-group sums its share of x. Launched again as one group over those sums, it gives the total.
// The work-group size must be a power of two.
kernel void sum(global T *sums, global const T *x, uint n, local T *partial) {
    size_t me = get_local_id(0);
    T own = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        own += x[i];
    partial[me] = own;
    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active)
            partial[me] += partial[me + active];
    }
    if (me == 0)
        sums[get_group_id(0)] = partial[0];
}
