/* Finds the installed devices, describes them, and picks one. */
#pragma once

#include <CL/cl.h>

#include "support/json.h"

/* Every device of every platform (cl_device_id); having none is an error. The caller owns the array. */
GPtrArray *discover_devices(GError **error);

/* A new object with the device's names and limits, under the keys of `clgauge devices --format json`. A query
 * that fails leaves its key out. */
json_t *discover_describe(cl_device_id device);

/* The device that `spec` names: an index, "cpu", "gpu" or part of a name. NULL picks the first GPU, else the
 * first device. */
cl_device_id discover_select(const GPtrArray *devices, const char *spec, GError **error);
