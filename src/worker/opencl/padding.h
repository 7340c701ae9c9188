/* The bytes of a struct or a vector that belong to no member. A kernel may leave anything there. */
#pragma once

#include "worker/opencl/call.h"

/* One byte for each of the type that the parameter points to, 0 where it is padding. It is empty for a type
 * with none, or of which the compiler will not tell. The caller owns it. */
GBytes *padding_of_parameter(const Call *call, guint index);
