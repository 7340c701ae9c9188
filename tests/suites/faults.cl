/* Each kernel has one fault, which REPAIRED mends. */
#ifdef REPAIRED
#define PICK(faulty, repaired) repaired
#else
#define PICK(faulty, repaired) faulty
#endif
#define MISSING_BARRIER PICK(, barrier(CLK_LOCAL_MEM_FENCE))
#define GROUP 64

kernel void no_mask(global int *y, int n) {
    int i = get_global_id(0);
    if (PICK(true, i < n))
        y[i] = i;
}

kernel void write_at(global int *y, long stray) {
    y[get_global_id(0)] = 1;
    if (PICK(get_global_id(0) == 0, false))
        y[stray] = 7;
}

kernel void read_at(global int *y, global const int *x, long stray) {
    size_t i = get_global_id(0);
    y[i] = x[PICK(i == 0 ? stray : i, i)];
}

kernel void add_past_end(global float *y, int n) {
    int i = get_global_id(0);
    if (PICK(i <= n, i < n))
        y[i] += 1;
}

kernel void dead_load(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    float value = x[PICK(i, min(i, n - 1))];
    if (i < n)
        y[i] = 2 * value;
}

kernel void two_rows(global int *y, global const int *x, int rows, int columns) {
    int first = 2 * get_global_id(1), column = get_global_id(0);
    for (int row = first; row < first + 2; row++)
        if (PICK(first, row) < rows)
            y[row * columns + column] = x[row * columns + column] + 1;
}

kernel void vector_tail(global float *y, global const float *x, int n) {
    int i = get_global_id(0);
    if (PICK(true, 4 * i + 3 < n))
        ((global float4 *)y)[i] = ((global const float4 *)x)[i];
    else
        for (int j = 4 * i; j < n; j++)
            y[j] = x[j];
}

kernel void runaway(global int *y, long stride, long n) {
    for (long i = 0; PICK(i != -n, i < n); i++)
        y[i * stride] = 1;
}

kernel void stops_short(global uchar *y, int n) {
    int i = get_global_id(0);
    if (i < PICK(n - 3, n))
        y[i] = i;
}

kernel void skips_some(global double *y) {
    int i = get_global_id(0);
    if (PICK(i % 10 != 4, true))
        y[i] = i;
}

kernel void off_by_one(global long *y) {
    long i = get_global_id(0);
    y[i] = (1L << 62) + i + (PICK(i >= 7 && i < 12, 0));
}

kernel void copy(global int *y, global const int *x) {
    y[get_global_id(0)] = x[get_global_id(0)];
}

kernel void clobber(global int *y, global int *x) {
    size_t i = get_global_id(0);
    y[i] = x[i];
    if (PICK(i == 5 || i == 6, false))
        x[i] = -1;
}

kernel void accumulate(global float *y, global const float *x) {
    size_t i = get_global_id(0);
    y[i] = PICK(y[i], 0) + x[i];
}

kernel void least(global uint *y, global const uint *x) {
    size_t i = get_global_id(0);
    y[i] = min(PICK(y[i], UINT_MAX), x[i]);
}

kernel void fill(global int *y, int n) {
    int i = get_global_id(0);
    if (i < PICK(n - 1, n))
        y[i] = i;
}

kernel void tally(global int *total) {
    atomic_inc(total);
}

kernel void mirror(global int *y, global const int *x) {
    local int tile[GROUP];
    size_t l = get_local_id(0);
    tile[l] = x[get_global_id(0)];
    MISSING_BARRIER;
    y[get_global_id(0)] = tile[GROUP - 1 - l];
}

/* It is right as long as work-items run in order. Its names only look like those of atomics. */
kernel void neighbour(global int *y, global const int *atom_kinds) {
    local int tile[GROUP];
    size_t work_group_slot = get_local_id(0);
    tile[work_group_slot] = atom_kinds[get_global_id(0)];
    MISSING_BARRIER;
    y[get_global_id(0)] = work_group_slot ? tile[work_group_slot - 1] : 0;
}

kernel void chain(global int *y) {
    size_t i = get_global_id(0);
    y[i] = PICK(i ? y[i - 1] + 1 : 0, i);
}

/* Counts the halvings that the group's largest value needs. */
kernel void loop_flag(global int *y, global const int *x) {
    local int again;
    int value = x[get_global_id(0)], rounds = 0;
    for (int round = 0; round < 8; round++) {
        if (get_local_id(0) == 0)
            again = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (value >> round)
            again = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        rounds += again;
        MISSING_BARRIER;
    }
    y[get_global_id(0)] = rounds;
}

kernel void early_return(global int *y, global const int *x, int n) {
    local int tile[GROUP];
    int i = get_global_id(0);
    if (PICK(i >= n, false))
        return;
    tile[get_local_id(0)] = i < n ? x[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        y[i] = tile[0];
}

kernel void private_sum(global int *y, global const int *x, int n) {
    int sum PICK(, = 0);
    for (int i = 0; i < n; i++)
        sum += x[i];
    y[get_global_id(0)] = sum;
}

kernel void lost_update(global int *total, global const int *x) {
    PICK(*total += x[get_global_id(0)], atomic_add(total, x[get_global_id(0)]));
}

kernel void local_overrun(global int *y, local int *tile) {
    size_t l = get_local_id(0);
    tile[l + PICK(1, 0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = 1;
}

kernel void private_overrun(global int *y, int last) {
    int values[4] = {1, 2, 3, 4};
    y[get_global_id(0)] = values[last + PICK(1, 0)] & 0;
}

kernel void wild(global int *y, ulong address) {
    y[0] = 1;
    PICK(*(volatile global int *)address = 1, );
}
