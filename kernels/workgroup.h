// SIZED_KERNEL is `kernel`, with the work-group size fixed at WORKGROUP where that is defined.

#ifdef WORKGROUP
#define SIZED_KERNEL __attribute__((reqd_work_group_size(WORKGROUP, 1, 1))) kernel
#else
#define SIZED_KERNEL kernel
#endif
