#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#include "worker/opencl/svm_resource.h"

#include "support/error.h"
#include "worker/opencl/status.h"

static gboolean svm_fits(const Device *device, const Buffer *buffer, GError **error) {
    cl_device_svm_capabilities has = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof has, &has, NULL);
    if (!(has & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER))
        return fail_as(error, ERROR_UNFIT, "the device lacks shared virtual memory");
    size_t limit = device_limit(device, "max_buffer_bytes");
    return buffer_size(buffer) <= limit ||
           fail_as(error, ERROR_UNFIT, "it needs a buffer of %zu bytes; the device allows %zu",
                   buffer_size(buffer), limit);
}

static gboolean create_svm(Resource *resource, GError **error) {
    resource->address = clSVMAlloc(resource->device->context, CL_MEM_READ_WRITE, MAX(resource->size, 1), 0);
    return resource->address ||
           fail_as(error, ERROR_LAUNCH, "allocating %zu bytes of shared virtual memory failed",
                   resource->size);
}

/* A part is only an address. That of an empty one may lie at the end, where runtimes know no memory. */
static gboolean cut_svm(Resource *part, G_GNUC_UNUSED GError **error) {
    if (part->origin == part->whole->size)
        part->address = part->whole->address;
    return TRUE;
}

/* Unlike the release of a buffer, this does not wait for the commands that use the memory. */
static void destroy_svm(Resource *resource) {
    if (resource->whole || !resource->address)
        return;
    clFinish(resource->device->queue);
    clSVMFree(resource->device->context, resource->address);
}

static gboolean move(const Resource *resource, cl_bool waits, void *to, const void *from, size_t size,
                     GError **error) {
    return status_ok(clEnqueueSVMMemcpy(resource->device->queue, waits, to, from, size, 0, NULL, NULL),
                     "copying shared virtual memory", error);
}

static gboolean write_svm(const Resource *resource, size_t offset, size_t size, const void *from,
                          GError **error) {
    return move(resource, CL_TRUE, resource->address + offset, from, size, error);
}

static gboolean read_svm(const Resource *resource, size_t offset, size_t size, void *to, GError **error) {
    return move(resource, CL_TRUE, to, resource->address + offset, size, error);
}

static gboolean fill_svm(const Resource *resource, const void *pattern, size_t pattern_size, GError **error) {
    return status_ok(clEnqueueSVMMemFill(resource->device->queue, resource->address, pattern, pattern_size,
                                         resource->size, 0, NULL, NULL),
                     "filling shared virtual memory", error);
}

static gboolean copy_svm(const Resource *to, const Resource *from, GError **error) {
    return move(to, CL_FALSE, to->address, from->address, to->size, error);
}

static cl_int pass_svm(const Resource *resource, cl_kernel kernel, cl_uint index) {
    return clSetKernelArgSVMPointer(kernel, index, resource->address);
}

void svm_declare(const Resource *resource, cl_kernel kernel) {
    if (resource->methods == &SVM_METHODS)
        clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof resource->address,
                            (const void *)&resource->address);
}

const ResourceMethods SVM_METHODS = {svm_fits, create_svm, cut_svm,  destroy_svm, write_svm,
                                     read_svm, fill_svm,   copy_svm, pass_svm};
