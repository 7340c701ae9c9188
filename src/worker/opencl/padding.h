/* The bytes of a struct or a vector that belong to no member. A kernel may leave anything there. */
#pragma once

#include "worker/opencl/call.h"

/* One byte for each of the type that the parameter has or points to, 0 where it is padding. It is empty where
 * the compiler will not tell. The caller owns it. */
GBytes *used_bytes_of_parameter(const Call *call, guint index);
/* The same, but empty too for a type with no padding. */
GBytes *padding_of_parameter(const Call *call, guint index);
