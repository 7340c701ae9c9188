// kernels/saxpy.cl in other words, for a head side whose true ratio is 1.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef T real;

#ifdef WORKGROUP
__attribute__((reqd_work_group_size(WORKGROUP, 1, 1)))
#endif
kernel void saxpy(global T *result, T factor, global const T *scaled, global const T *added, ulong count) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    const real value = *(scaled + index);
    *(result + index) = factor * value + *(added + index);
}
