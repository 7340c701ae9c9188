#include "worker/opencl/resource.h"

#include "worker/opencl/status.h"

static const ResourceMethods *const METHODS[] = {
    [STORAGE_BUFFER] = &BUFFER_METHODS, [STORAGE_IMAGE] = &IMAGE_METHODS, [STORAGE_SVM] = &SVM_METHODS};

gboolean resource_fits(const Device *device, const Buffer *buffer, GError **error) {
    return !METHODS[buffer->storage]->fits || METHODS[buffer->storage]->fits(device, buffer, error);
}

static Resource *create(Resource wanted, gboolean (*method)(Resource *, GError **), GError **error) {
    g_autoptr(Resource) resource = g_memdup2(&wanted, sizeof wanted);
    return method(resource, error) ? g_steal_pointer(&resource) : NULL;
}

Resource *resource_new_image(Device *device, const Buffer *buffer, size_t spare_columns, void *host,
                             GError **error) {
    Resource wanted = {METHODS[buffer->storage], device,
                       buffer_size(buffer),      .address = host,
                       .buffer = *buffer,        .spare_columns = spare_columns};
    return resource_fits(device, buffer, error) ? create(wanted, wanted.methods->create, error) : NULL;
}

Resource *resource_new(Device *device, const Buffer *buffer, GError **error) {
    return resource_new_image(device, buffer, 0, NULL, error);
}

Resource *resource_new_bytes(Device *device, Storage storage, size_t size, GError **error) {
    return resource_new(
        device, &(Buffer){.storage = storage, .layout = layout_of_scalar(ELEMENT_UINT8), .count = size},
        error);
}

Resource *resource_wrap(Device *device, void *host, size_t size, GError **error) {
    return create((Resource){&BUFFER_METHODS, device, size, .address = host}, BUFFER_METHODS.create, error);
}

Resource *resource_part(const Resource *resource, size_t offset, size_t size, GError **error) {
    Resource wanted = {resource->methods,
                       resource->device,
                       size,
                       .address = resource->address ? resource->address + offset : NULL,
                       .whole = resource->whole ? resource->whole : resource,
                       .origin = resource->origin + offset};
    return create(wanted, wanted.methods->cut, error);
}

void resource_free(Resource *resource) {
    if (resource)
        resource->methods->destroy(resource);
    g_free(resource);
}

/* OpenCL refuses a command on no bytes, so none of these is enqueued for them. */
gboolean resource_write_at(const Resource *resource, size_t offset, size_t size, const void *from,
                           GError **error) {
    return !size || resource->methods->write(resource, offset, size, from, error);
}

gboolean resource_read_at(const Resource *resource, size_t offset, size_t size, void *to, GError **error) {
    return !size || resource->methods->read(resource, offset, size, to, error);
}

gboolean resource_write(const Resource *resource, const void *from, GError **error) {
    return resource_write_at(resource, 0, resource->size, from, error);
}

gboolean resource_read(const Resource *resource, void *to, GError **error) {
    return resource_read_at(resource, 0, resource->size, to, error);
}

gboolean resource_fill(const Resource *resource, const void *pattern, size_t pattern_size, GError **error) {
    return !resource->size || resource->methods->fill(resource, pattern, pattern_size, error);
}

gboolean resource_copy(const Resource *to, const Resource *from, GError **error) {
    return !to->size || to->methods->copy(to, from, error);
}

gboolean resource_pass(const Resource *resource, cl_kernel kernel, cl_uint index, GError **error) {
    return status_ok(resource->methods->pass(resource, kernel, index), "passing a buffer", error);
}

gboolean resource_serves_both(const Buffer *a, const Buffer *b) {
    return buffers_are_alike(a, b) && a->storage == b->storage && image_equals(&a->image, &b->image);
}
