/* Device buffers. The caller owns each one that is returned. */
#pragma once

#include "worker/opencl/device.h"

typedef struct _cl_mem Memory;

/* A size that the device cannot hold is ERROR_UNFIT. */
Memory *memory_new(Device *device, size_t size, GError **error);
/* A buffer over the caller's own memory, which must outlive it. */
Memory *memory_wrap(Device *device, void *host, size_t size, GError **error);
/* A part of `whole`; `offset` must be a multiple of memory_alignment(). */
Memory *memory_part(Memory *whole, size_t offset, size_t size, GError **error);
void memory_free(Memory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Memory, memory_free)

/* In bytes: what every buffer that the runtime allocates is aligned to. */
size_t memory_alignment(const Device *device);

/* These two wait until the host's memory is no longer needed. */
gboolean memory_write(Device *device, Memory *memory, size_t offset, size_t size, const void *from,
                      GError **error);
gboolean memory_read(Device *device, Memory *memory, size_t offset, size_t size, void *to, GError **error);

/* These two only enqueue. The pattern has 1, 2, 4 or 8 bytes, and `size` is a multiple of that. */
gboolean memory_fill(Device *device, Memory *memory, size_t size, const void *pattern, size_t pattern_size,
                     GError **error);
gboolean memory_copy(Device *device, Memory *to, Memory *from, size_t size, GError **error);
