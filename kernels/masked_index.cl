// Each work-item inside an nx × ny × nz shape writes its dense linear index, x fastest.
// WORKGROUP, where it is defined, fixes the work-group size at compile time.

#include "workgroup.h"

static bool is_inside(uint nx, uint ny, uint nz) {
    return get_global_id(0) < nx && get_global_id(1) < ny && get_global_id(2) < nz;
}

static void write_index(global uint *out, size_t row_stride, size_t rows) {
    size_t index = get_global_id(0) + row_stride * (get_global_id(1) + rows * get_global_id(2));
    out[index] = index;
}

SIZED_KERNEL void masked_index(global uint *out, uint nx, uint ny, uint nz) {
    if (is_inside(nx, ny, nz))
        write_index(out, nx, ny);
}

// Right only where the work-group size divides the shape.
SIZED_KERNEL void unmasked_index(global uint *out, uint nx, uint ny, uint nz) {
    write_index(out, nx, ny);
}

// Faulty: the mask is right, but the stride is that of the padded range.
SIZED_KERNEL void padded_stride_index(global uint *out, uint nx, uint ny, uint nz) {
    if (is_inside(nx, ny, nz))
        write_index(out, get_global_size(0), ny);
}
