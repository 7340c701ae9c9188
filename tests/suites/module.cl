/* The tests compile this to SPIR-V. */
typedef float real;

kernel void axpy(global float *y, global const float *x, float a, int n) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + BIAS;
}

kernel void named(global float *y, real a) {
    y[get_global_id(0)] = a;
}

kernel void accumulate(global float *y) {
    y[get_global_id(0)] += 1;
}
