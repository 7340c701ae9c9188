/* Right kernels that a careless checker would blame. */
#define ID get_global_id(0)

kernel void cast4(global float *y, global const float *x, int n) {
    int i = ID;
    if (4 * i + 4 <= n)
        ((global float4 *)y)[i] = 2 * ((global const float4 *)x)[i];
    else
        for (int j = 4 * i; j < n; j++)
            y[j] = 2 * x[j];
}

kernel void cast16(global float *y, global const float *x, int n) {
    int i = ID;
    if (16 * i + 16 <= n)
        ((global float16 *)y)[i] = 2 * ((global const float16 *)x)[i];
    else
        for (int j = 16 * i; j < n; j++)
            y[j] = 2 * x[j];
}

kernel void load3(global float *y, global const float *x, int n) {
    int i = ID;
    if (3 * i + 3 <= n)
        vstore3(2 * vload3(i, x), i, y);
    else
        for (int j = 3 * i; j < n; j++)
            y[j] = 2 * x[j];
}

kernel void load4(global float *y, global const float *x, int n) {
    int i = ID;
    if (4 * i + 4 <= n)
        vstore4(2 * vload4(i, x), i, y);
    else
        for (int j = 4 * i; j < n; j++)
            y[j] = 2 * x[j];
}

kernel void halves(global half *y, global const half *x) {
    vstore_half(2 * vload_half(ID, x), ID, y);
}

kernel void float3_array(global float3 *y) {
    y[ID] = (float3)(1, 2, 3);
}

kernel void histogram(global int *bins, global const int *x) {
    local int own[8];
    if (get_local_id(0) < 8)
        own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[x[ID] % 8]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) < 8)
        atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}

int take_ticket(global int *count) {
    return atomic_inc(count);
}

kernel void compact(global int *y, global int *count) {
    if (ID % 3 == 0)
        y[take_ticket(count)] = ID;
}

kernel void float_sum(volatile global int *total, global const float *x) {
    int seen;
    do
        seen = *total;
    while (atomic_cmpxchg(total, seen, as_int(as_float(seen) + x[ID])) != seen);
}

kernel void prefix(global int *y, global const int *x, local int *tile) {
    int l = get_local_id(0), sum = 0;
    tile[l] = x[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i <= l; i++)
        sum += tile[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[ID] = tile[l];
}

kernel void tree_sum(global float *y, global const float *x, local float *tile) {
    size_t l = get_local_id(0);
    tile[l] = x[ID];
    for (size_t step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < step)
            tile[l] += tile[l + step];
    }
    if (l == 0)
        y[get_group_id(0)] = tile[0];
}

kernel void staged(global int *y, global const int *x, local int *tile) {
    size_t size = get_local_size(0);
    event_t copied = async_work_group_copy(tile, x + get_group_id(0) * size, size, 0);
    wait_group_events(1, &copied);
    y[ID] = tile[size - 1 - get_local_id(0)];
}

typedef float real;
enum mode { ADD = 1, SUBTRACT = -1 };
typedef struct {
    char tag;
    int value;
} Padded;

kernel void named_types(global real *y, real a, enum mode mode, unsigned short count) {
    y[ID] = a * mode + count;
}

kernel void by_value(global float *y, Padded padded, float4 vector) {
    y[ID] = padded.tag + padded.value + vector.w;
}

kernel void padded_structs(global Padded *y) {
    Padded padded;
    padded.tag = 1;
    padded.value = ID;
    y[ID] = padded;
}

constant int WEIGHTS[3] = {1, 2, 3};

kernel void constants(global int *y, constant int *x) {
    y[ID] = x[ID] * WEIGHTS[ID % 3];
}

kernel void divide(global float *y, global const float *a, global const float *b) {
    y[ID] = a[ID] / b[ID];
}

kernel void copy_bytes(global uchar *y, global const uchar *x) {
    y[ID] = x[ID];
}

kernel void evens(global int *y) {
    if (ID % 2 == 0)
        y[ID] = ID;
}

kernel void add(global int *y, global const int *a, global const int *b) {
    y[ID] = a[ID] + b[ID];
}

kernel void chatty(global int *y) {
    printf("Invalid read of size %d }\n", (int)ID);
    y[ID] = ID;
}

kernel void box(global int *y, int width, int height, int depth) {
    int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    if (i < width && j < height && k < depth)
        y[(k * height + j) * width + i] = (k * height + j) * width + i;
}

kernel void any_odd(global int *found, global const int *x) {
    if (x[ID] & 1)
        *found = 1;
}

kernel void strided(global int *y, int n) {
    for (int i = ID; i < n; i += get_global_size(0))
        y[i] = i;
}

kernel void heavy(global uint *y, int rounds) {
    uint state = ID;
    for (int i = 0; i < rounds; i++)
        state = state * 1664525 + 1013904223;
    y[ID] = state;
}

kernel void logistic(global float *y, global const float *x) {
    float value = x[ID];
    for (int i = 0; i < 100; i++)
        value = 3.9f * value - 3.9f * value * value;
    y[ID] = value;
}

kernel void alignment(global int *y) {
    y[ID] = (size_t)y % 64;
}

kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed_group(global int *y) {
    y[get_group_id(0) * 8 + get_local_id(0)] = ID;
}

/* The group that finishes last adds up what all have stored. */
kernel void last_group(global int *total, global volatile int *parts, global int *finished) {
    if (get_local_id(0) > 0)
        return;
    parts[get_group_id(0)] = 1;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(finished) < get_num_groups(0) - 1)
        return;
    int sum = 0;
    for (size_t i = 0; i < get_num_groups(0); i++)
        sum += parts[i];
    *total = sum;
}
