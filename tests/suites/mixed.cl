// One right kernel among others that cannot compile or run, for `clgauge init`.
/* } */ float helper(void) { return vendor_function(); }
float absent(void);
#define TWO \
    2

kernel void calls_helper(global float *y) {
#define THREE 3
#pragma unroll
#ifdef TWO
    for (int i = 0; i < 2; i++) {
#else
    for (int i = 0; i < 1; i++) {
#endif
        *y = helper();
    }
}

kernel void typo(global float *y) { y[0] = 1 + ; }
kernel void unlinked(global float *y) { y[0] = absent(); }
#define MAKE(T) kernel void make_##T(global T *y) { y[get_global_id(0)] = (T)1 << 2; }
MAKE(float)
MAKE(int)
kernel void good(global float *y) { y[get_global_id(0)] = TWO * THREE; }
kernel void not_a_number(global float *y) { y[get_global_id(0)] = sqrt(-1.0f - get_global_id(0)); }
kernel void idle(global float *y) { if (get_global_id(0) > 1 << 30) y[0] = 1; }
kernel void wild(global float *y) { *(volatile global float *)get_global_id(0) = 1; }
