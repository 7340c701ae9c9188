// y = a * x. The range is rounded up to a multiple of the work-group, so the last work-items must do nothing.
kernel void scale(global float *y, float a, global const float *x, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i];
}
