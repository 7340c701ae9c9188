// z = a * x + y in the element type T, one element for each work-item.
// WORKGROUP, where it is defined, fixes the work-group size at compile time.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#ifdef WORKGROUP
__attribute__((reqd_work_group_size(WORKGROUP, 1, 1)))
#endif
kernel void saxpy(global T *z, T a, global const T *x, global const T *y, ulong n) {
    size_t i = get_global_id(0);
    if (i < n)
        z[i] = a * x[i] + y[i];
}
