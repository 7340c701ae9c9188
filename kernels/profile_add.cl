// out = in + c with no mask, so the launch must have exactly one work-item for each element.
// WORKGROUP, where it is defined, fixes the work-group size at compile time.

#include "workgroup.h"

SIZED_KERNEL void profile_add(global int *out, global const int *in, int c) {
    size_t id = get_global_id(0);
    out[id] = in[id] + c;
}
