/* All the kernels of a program, as a first suite needs to know them. */
#pragma once

#include "worker/opencl/build.h"

/* A new array of {name, workgroup, parameters}. `workgroup` is the required one, or zeros. A parameter is
 * {name, type_name, kind, is_const, is_constant, type, lanes, size}: its value, or what it points to, is
 * `lanes` elements of `type` in `size` bytes. A struct has `is_struct` and no lanes. An image has instead its
 * kind as `image`, with `is_read` and `is_written`. */
json_t *outline_kernels(Device *device, const Build *build);
