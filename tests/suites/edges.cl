// Faults that only the simulator finds, and right kernels that it must leave alone. A line that a report
// must name ends with the name of its case.
#ifdef REPAIRED
#define PICK(faulty, repaired) repaired
#else
#define PICK(faulty, repaired) faulty
#endif
#define GROUP 64
#include "edges_header.cl"

kernel void tail_overrun(global int *y, int n) {
    int i = get_global_id(0), spare[4] = {0};
    spare[i == n - 1 ? PICK(4, 3) : 0] = 1; // tail_overrun
    if (i < n)
        y[i] = i + (spare[1] & 0);
}

kernel void tail_clamp(global int *y, int n) {
    int i = get_global_id(0);
    if (PICK(true, i < n))
        y[min(i, n - 1)] |= 1; // tail_clamp
}

kernel void halo_update(global int *y, int n) {
    int i = get_global_id(0);
    PICK(y[i] |= 1, atomic_or(y + i, 1));
    if (get_local_id(0) == GROUP - 1 && i + 1 < n)
        PICK(y[i + 1] |= 1, atomic_or(y + i + 1, 1)); // halo_update
}

kernel void row_update(global int *y) {
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    PICK(y[at] |= 1, atomic_or(y + at, 1));
    if (get_local_id(1) == 0 && get_group_id(1) > 0)
        PICK(y[at - get_global_size(0)] |= 1, atomic_or(y + at - get_global_size(0), 1)); // row_update
}

kernel void wrong_fence(global int *y, int n) {
    local int tile[GROUP];
    tile[get_local_id(0)] = 1;
    barrier(PICK(CLK_GLOBAL_MEM_FENCE, CLK_LOCAL_MEM_FENCE));
    y[get_global_id(0)] = tile[GROUP - 1 - get_local_id(0)]; // wrong_fence
}

kernel void plain_write(global int *y, int n) {
    if (get_global_id(0) == 0)
        PICK(y[0] = 0, atomic_xchg(y, 0)); // plain_write
    else
        atomic_cmpxchg(y, 5, 6);
}

kernel void unset_bins(global int *y, int n) {
    local int bins[GROUP];
    PICK(, bins[get_local_id(0)] = 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(bins + get_local_id(0) / 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = bins[get_local_id(0)]; // unset_bins
}

kernel void unset_maximum(global int *y, int n) {
    float most PICK(, = 0);
    for (int i = 0; i < 3; i++)
        most = fmax(most, (float)i); // unset_maximum
    y[get_global_id(0)] = most;
}

kernel void unset_lane(global int *y, int n) {
    float3 sum;
    sum.xy = 1;
    PICK(, sum.z = 1);
    y[get_global_id(0)] = sum.x + sum.z; // unset_lane
}

kernel void misaligned(global int *y, int n) {
    int i = get_global_id(0), words[4] = {1, 2, 3, 4};
    y[i] = *(int *)((char *)words + (i == n - 1 ? PICK(2, 4) : 0)) & 0; // misaligned
}

kernel void wide_index(global int *y, int n) {
    int i = get_global_id(0);
    y[i] = PICK(mad24(16 * i, 2, 1), 32 * i + mul24(i, 0)); // wide_index
}

kernel void unwaited(global int *y, int n) {
    local int tile[GROUP];
    tile[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t copy = async_work_group_copy(y + GROUP * get_group_id(0), tile, GROUP, 0);
    PICK(, wait_group_events(1, &copy));
} // unwaited

kernel void in_header(global int *y, int n) {
    y[get_global_id(0)] = element_of_four(PICK(4, 3));
}

kernel void partial_sums(global int *sums, global const int *x) {
    int sum PICK(, = 0);
    for (int i = 0; i < 4; i++)
        sum += x[4 * get_global_id(0) + i];
    sums[get_global_id(0)] = sum;
}

kernel void copy(global int *y, global const int *x) {
    y[get_global_id(0)] = x[get_global_id(0)]; // through_scratch
}

kernel void make_slots(global int *slots, int step) {
    int i = get_global_id(0);
    slots[i] = step == 5 && i == get_global_size(0) - 20 * GROUP - 1 ? PICK(GROUP, 0) : 0;
}

// A middle group made the slot that the last one reads, so only the real device can supply it.
kernel void use_slots(global int *y, global const int *slots) {
    int i = get_global_id(0), counts[GROUP] = {0};
    counts[slots[max(i - 20 * GROUP, 0)]] = 1; // late_launch
    y[i] = i + (counts[1] & 0);
}

kernel void shift(global int *to, global const int *from) {
    to[get_global_id(0)] = from[get_global_id(0) ^ 1];
}

kernel void points(global float3 *y) {
    y[get_global_id(0)] = 1;
}

// Beside images the simulator cannot follow an unset value, so only its effect shows.
kernel void beside_images(write_only image2d_t y, read_only image2d_t x) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum PICK(, = 0);
    for (int i = 0; i < get_image_width(x) / 32; i++)
        sum += read_imagef(x, (int2)(i, at.y));
    write_imagef(y, at, sum);
}

// The kernels below are right.

kernel void idle_items(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    float value;
    if (i < n)
        value = x[i];
    float root = value > 0 ? sqrt(value) : 0;
    if (i < n)
        y[i] = root;
}

kernel void idle_halo(global float *y, global const float *x, int n) {
    local float tile[GROUP + 2];
    int l = get_local_id(0), i = get_global_id(0);
    if (i < n)
        tile[l + 1] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float most = fmax(tile[l], tile[l + 2]);
    if (i < n)
        y[i] = l > 0 && l < GROUP - 1 && i + 1 < n ? most : 0;
}

kernel void idle_lanes(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    float4 some;
    some.xy = x[min(i, n - 1)];
    if (i < n)
        y[i] = fabs(some * 2 + 1).y;
}

kernel void wide_lanes(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    float16 all = x[min(i, n - 1)];
    float8 halves = all.lo + all.hi;
    if (i < n)
        y[i] = halves.s3;
}

kernel void scalar_bounds(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    int4 at = clamp((int4)(i - 1, i, i + 1, i + 2), 0, n - 1);
    if (i < n)
        y[i] = x[at.x] + x[at.w] + x[min(at + 9, n - 1).z];
}

// The simulator must take the device's branch, or it would index with the other's scratch.
#if defined(__SPIR__) && !defined(cl_intel_subgroups)
#define BIAS 0
#else
#define BIAS 1000
#endif

kernel void write_biased(global int *slots) {
    slots[get_global_id(0)] = BIAS + 1;
}

kernel void read_biased(global int *y, global const int *slots) {
    int pair[2] = {3, 4};
    y[get_global_id(0)] = pair[slots[get_global_id(0)] - BIAS];
}
