/* Holds a suite's Struct or Vector to the type that the kernel declares, as the device's compiler lays it
 * out. */
#pragma once

#include "worker/opencl/call.h"

/* Checks argument `index`, if it is such a value or a buffer of them. A difference is ERROR_LAUNCH, and
 * says where it is. A pointer to anything but a struct takes any buffer. */
gboolean declared_type_agrees(const Call *call, guint index, GError **error);

/* Whether the launch has a struct of which the compiler cannot be asked. */
gboolean declared_type_is_hidden(const Call *call);
