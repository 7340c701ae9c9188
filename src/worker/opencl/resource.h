/* The device's memory for one of a plan's buffers: an ordinary buffer, an image or shared virtual memory. On
 * the host, contents always have the buffer's own layout. The caller owns each resource that is returned. */
#pragma once

#include "model/plan.h"
#include "worker/opencl/memory.h"

typedef struct Resource Resource;

/* What each kind of storage implements. */
typedef struct {
    gboolean (*fits)(const Device *device, const Buffer *buffer, GError **error); /* may be NULL */
    gboolean (*create)(Resource *resource, GError **error);
    gboolean (*cut)(Resource *part, GError **error); /* NULL for images, which have no parts */
    void (*destroy)(Resource *resource);
    gboolean (*write)(const Resource *resource, size_t offset, size_t size, const void *from, GError **error);
    gboolean (*read)(const Resource *resource, size_t offset, size_t size, void *to, GError **error);
    gboolean (*fill)(const Resource *resource, const void *pattern, size_t pattern_size, GError **error);
    gboolean (*copy)(const Resource *to, const Resource *from, GError **error);
    cl_int (*pass)(const Resource *resource, cl_kernel kernel, cl_uint index);
} ResourceMethods;

extern const ResourceMethods BUFFER_METHODS, IMAGE_METHODS, SVM_METHODS;

struct Resource {
    const ResourceMethods *methods;
    Device *device;
    size_t size;
    Memory *memory; /* NULL for SVM */
    char *address;  /* of SVM, or of host memory that is used in place; else NULL */
    /* Of a part: the resource that is no part itself, and where in it this one starts. */
    const Resource *whole;
    size_t origin;
    /* Of an image: */
    Buffer buffer;
    size_t spare_columns;
    Memory *pixels; /* the buffer beneath an ImageBuffer */
};

/* ERROR_UNFIT where the device lacks that kind of memory, the image's format or its size. */
gboolean resource_fits(const Device *device, const Buffer *buffer, GError **error);

Resource *resource_new(Device *device, const Buffer *buffer, GError **error);
/* An image may have further columns on its right, which only kernels see. One without them may lie in the
 * caller's memory, unless `host` is NULL, so that a CPU device need not copy to and from there. */
Resource *resource_new_image(Device *device, const Buffer *buffer, size_t spare_columns, void *host,
                             GError **error);
/* Bytes in a buffer or in SVM. */
Resource *resource_new_bytes(Device *device, Storage storage, size_t size, GError **error);
/* A buffer over the caller's own memory, which must outlive it. */
Resource *resource_wrap(Device *device, void *host, size_t size, GError **error);
/* Some of its bytes. In a buffer, `offset` must be a multiple of memory_alignment(). */
Resource *resource_part(const Resource *resource, size_t offset, size_t size, GError **error);
void resource_free(Resource *resource);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resource, resource_free)

/* These wait until the host's memory is no longer needed. An image can only be taken whole. */
gboolean resource_write(const Resource *resource, const void *from, GError **error);
gboolean resource_read(const Resource *resource, void *to, GError **error);
gboolean resource_write_at(const Resource *resource, size_t offset, size_t size, const void *from,
                           GError **error);
gboolean resource_read_at(const Resource *resource, size_t offset, size_t size, void *to, GError **error);

/* These two may only enqueue. The pattern has 1, 2, 4 or 8 bytes, and a copy is between resources that are
 * alike. */
gboolean resource_fill(const Resource *resource, const void *pattern, size_t pattern_size, GError **error);
gboolean resource_copy(const Resource *to, const Resource *from, GError **error);

/* Sets a kernel's argument. */
gboolean resource_pass(const Resource *resource, cl_kernel kernel, cl_uint index, GError **error);

/* Whether one resource can serve for both buffers. */
gboolean resource_serves_both(const Buffer *a, const Buffer *b);
