/* Holds a launch's arguments to its kernel's parameters, and sets those that are no memory. */
#pragma once

#include "worker/opencl/call.h"

/* An argument that does not suit its parameter is ERROR_LAUNCH. A slice that only this device cannot make is
 * ERROR_UNFIT. */
gboolean arguments_set(Call *call, GError **error);
