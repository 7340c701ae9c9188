// saxpy with WORK dependent steps of extra work that never change its result.
kernel void work(global float *z, float a, global const float *x, global const float *y, ulong n) {
    size_t i = get_global_id(0);
    if (i >= n)
        return;
    uint state = (uint)i | 1;
#pragma nounroll
    for (int step = 0; step < WORK; step++)
        state *= state + 2;
    z[i] = state & 1 ? a * x[i] + y[i] : 0;
}
