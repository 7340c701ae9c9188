/* The resource that is an ordinary buffer or sub-buffer. OpenCL has no empty ones, so those get one byte. */
#include "worker/opencl/resource.h"

static gboolean create_buffer(Resource *resource, GError **error) {
    size_t size = MAX(resource->size, 1);
    resource->memory = resource->address ? memory_wrap(resource->device, resource->address, size, error)
                                         : memory_new(resource->device, size, error);
    return resource->memory != NULL;
}

/* No sub-buffer can be an empty part at the end, or start where host memory that stands in for SVM may. */
static gboolean cut_buffer(Resource *part, GError **error) {
    gboolean is_aligned = part->origin % memory_alignment(part->device) == 0;
    if (part->origin == part->whole->size || (!is_aligned && (part->address || !part->size)))
        return create_buffer(part, error);
    part->memory = memory_part(part->whole->memory, part->origin, MAX(part->size, 1), error);
    return part->memory != NULL;
}

static void destroy_buffer(Resource *resource) {
    memory_free(resource->memory);
}

static gboolean write_buffer(const Resource *resource, size_t offset, size_t size, const void *from,
                             GError **error) {
    return memory_write(resource->device, resource->memory, offset, size, from, error);
}

static gboolean read_buffer(const Resource *resource, size_t offset, size_t size, void *to, GError **error) {
    return memory_read(resource->device, resource->memory, offset, size, to, error);
}

static gboolean fill_buffer(const Resource *resource, const void *pattern, size_t pattern_size,
                            GError **error) {
    return memory_fill(resource->device, resource->memory, resource->size, pattern, pattern_size, error);
}

static gboolean copy_buffer(const Resource *to, const Resource *from, GError **error) {
    return memory_copy(to->device, to->memory, from->memory, to->size, error);
}

static cl_int pass_buffer(const Resource *resource, cl_kernel kernel, cl_uint index) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&resource->memory);
}

const ResourceMethods BUFFER_METHODS = {NULL,        create_buffer, cut_buffer,  destroy_buffer, write_buffer,
                                        read_buffer, fill_buffer,   copy_buffer, pass_buffer};
