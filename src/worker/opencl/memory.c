#include "worker/opencl/memory.h"

#include "support/error.h"
#include "worker/opencl/status.h"

static Memory *create(Device *device, cl_mem_flags flags, void *host, size_t size, GError **error) {
    cl_int status = CL_SUCCESS;
    Memory *memory = clCreateBuffer(device->context, CL_MEM_READ_WRITE | flags, size, host, &status);
    if (status == CL_SUCCESS)
        return memory;
    size_t limit = device_limit(device, "max_buffer_bytes");
    if (size > limit)
        g_set_error(error, CLGAUGE_ERROR, ERROR_UNFIT,
                    "it needs a buffer of %zu bytes; the device allows %zu", size, limit);
    else
        g_set_error(error, CLGAUGE_ERROR, ERROR_LAUNCH, "allocating %zu bytes failed with %s%s", size,
                    status_name(status), status_remedy(status));
    return NULL;
}

Memory *memory_new(Device *device, size_t size, GError **error) {
    return create(device, 0, NULL, size, error);
}

Memory *memory_wrap(Device *device, void *host, size_t size, GError **error) {
    return create(device, CL_MEM_USE_HOST_PTR, host, size, error);
}

Memory *memory_part(Memory *whole, size_t offset, size_t size, GError **error) {
    cl_int status = CL_SUCCESS;
    Memory *part =
        clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){offset, size}, &status);
    return status_ok(status, "making a sub-buffer", error) ? part : NULL;
}

void memory_free(Memory *memory) {
    if (memory)
        clReleaseMemObject(memory);
}

size_t memory_alignment(const Device *device) {
    return MAX(device_limit(device, "alignment_bits") / 8, sizeof(cl_long16));
}

gboolean memory_write(Device *device, Memory *memory, size_t offset, size_t size, const void *from,
                      GError **error) {
    return status_ok(clEnqueueWriteBuffer(device->queue, memory, CL_TRUE, offset, size, from, 0, NULL, NULL),
                     "writing a buffer", error);
}

gboolean memory_read(Device *device, Memory *memory, size_t offset, size_t size, void *to, GError **error) {
    return status_ok(clEnqueueReadBuffer(device->queue, memory, CL_TRUE, offset, size, to, 0, NULL, NULL),
                     "reading a buffer", error);
}

gboolean memory_fill(Device *device, Memory *memory, size_t size, const void *pattern, size_t pattern_size,
                     GError **error) {
    return status_ok(
        clEnqueueFillBuffer(device->queue, memory, pattern, pattern_size, 0, size, 0, NULL, NULL),
        "filling a buffer", error);
}

gboolean memory_copy(Device *device, Memory *to, Memory *from, size_t size, GError **error) {
    return status_ok(clEnqueueCopyBuffer(device->queue, from, to, 0, 0, size, 0, NULL, NULL),
                     "copying a buffer", error);
}
