/* Small kernels of our own that put the device into a known state. They only enqueue. */
#pragma once

#include "worker/opencl/memory.h"

/* Fills every compute unit's local memory with ones (NaN, or -1). Runtimes leave there what the last launch
 * wrote, which in a repeated launch is just what a kernel that lacks a barrier hopes to find. */
gboolean scrub_local_memory(Device *device, GError **error);

/* A buffer that is larger than the device's caches, for evict_caches(). The caller owns it. */
Memory *ballast_new(Device *device, GError **error);
/* Reads the ballast. Writing it would leave dirty lines, for which the next kernel would pay. */
gboolean evict_caches(Device *device, Memory *ballast, GError **error);

/* Whether a kernel for which the runtime reports no local memory really has none. */
gboolean runtime_counts_local_memory(Device *device);
