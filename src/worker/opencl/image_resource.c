/* The resource that is an image. OpenCL 2.0 names some of the orders. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#include <string.h>

#include "support/error.h"
#include "worker/opencl/resource.h"
#include "worker/opencl/status.h"

static const struct {
    cl_mem_object_type type;
    cl_device_info limits[3];
} KINDS[IMAGE_KIND_COUNT] = {
    [IMAGE_1D] = {CL_MEM_OBJECT_IMAGE1D, {CL_DEVICE_IMAGE2D_MAX_WIDTH}},
    [IMAGE_BUFFER] = {CL_MEM_OBJECT_IMAGE1D_BUFFER, {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE}},
    [IMAGE_2D] = {CL_MEM_OBJECT_IMAGE2D, {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT}},
    [IMAGE_3D] = {CL_MEM_OBJECT_IMAGE3D,
                  {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}},
    [IMAGE_1D_ARRAY] = {CL_MEM_OBJECT_IMAGE1D_ARRAY,
                        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
    [IMAGE_2D_ARRAY] = {CL_MEM_OBJECT_IMAGE2D_ARRAY,
                        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                         CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}},
};

static cl_image_format format_of(const Buffer *buffer) {
#define AS_CODE(name, channels) CL_##name,
    static const cl_channel_order ORDERS[] = {CHANNEL_ORDERS(AS_CODE)};
    static const cl_channel_type TYPES[ELEMENT_TYPE_COUNT][2] = {
        [ELEMENT_INT8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [ELEMENT_INT16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [ELEMENT_INT32] = {CL_SIGNED_INT32},
        [ELEMENT_UINT8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [ELEMENT_UINT16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [ELEMENT_UINT32] = {CL_UNSIGNED_INT32},
        [ELEMENT_FLOAT16] = {CL_HALF_FLOAT},
        [ELEMENT_FLOAT32] = {CL_FLOAT},
    };
    return (cl_image_format){ORDERS[buffer->image.order],
                             TYPES[buffer->layout->type][buffer->image.is_normalized]};
}

static gboolean has_format(const Device *device, const Buffer *buffer, cl_mem_flags access) {
    cl_mem_object_type type = KINDS[buffer->image.kind].type;
    cl_uint count = 0;
    clGetSupportedImageFormats(device->context, access, type, 0, NULL, &count);
    g_autofree cl_image_format *formats = g_new0(cl_image_format, count);
    if (count)
        clGetSupportedImageFormats(device->context, access, type, count, formats, NULL);
    cl_image_format format = format_of(buffer);
    for (cl_uint i = 0; i < count; i++)
        if (memcmp(&formats[i], &format, sizeof format) == 0)
            return TRUE;
    return FALSE;
}

/* An input is writable where it can be, so that a kernel that writes to it is found out. Some formats can
 * only be read. This is 0 where the device lacks the format. */
static cl_mem_flags access_for(const Device *device, const Buffer *buffer) {
    if (has_format(device, buffer, CL_MEM_READ_WRITE))
        return CL_MEM_READ_WRITE;
    return buffer->role == ROLE_INPUT && has_format(device, buffer, CL_MEM_READ_ONLY) ? CL_MEM_READ_ONLY : 0;
}

static gboolean image_fits(const Device *device, const Buffer *buffer, GError **error) {
    const Image *image = &buffer->image;
    const ImageKindInfo *kind = &IMAGE_KINDS[image->kind];
    cl_bool has_images = CL_FALSE;
    clGetDeviceInfo(device->id, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, NULL);
    if (!has_images)
        return fail_as(error, ERROR_UNFIT, "the device lacks images");
    if (!access_for(device, buffer))
        return fail_as(error, ERROR_UNFIT,
                       "the device lacks the format of '%s': an %s with %s channels of %s%s", buffer->name,
                       kind->name, CHANNEL_ORDER_NAMES[image->order],
                       image->is_normalized ? "normalized " : "", buffer->layout->name);
    for (guint d = 0; d < kind->dimensions; d++) {
        size_t limit = G_MAXSIZE;
        clGetDeviceInfo(device->id, KINDS[image->kind].limits[d], sizeof limit, &limit, NULL);
        if (image->sizes[d] > limit)
            return fail_as(error, ERROR_UNFIT, "image '%s' has a size of %zu in %s; the device allows %zu",
                           buffer->name, image->sizes[d], kind->axes[d], limit);
    }
    size_t limit = device_limit(device, "max_buffer_bytes");
    return buffer_size(buffer) <= limit ||
           fail_as(error, ERROR_UNFIT, "it needs an image of %zu bytes; the device allows %zu",
                   buffer_size(buffer), limit);
}

static gboolean create_image(Resource *resource, GError **error) {
    const Image *image = &resource->buffer.image;
    cl_image_desc description = {.image_type = KINDS[image->kind].type,
                                 .image_width = image->sizes[0] + resource->spare_columns};
    if (image->kind == IMAGE_2D || image->kind == IMAGE_3D || image->kind == IMAGE_2D_ARRAY)
        description.image_height = image->sizes[1];
    if (image->kind == IMAGE_3D)
        description.image_depth = image->sizes[2];
    if (image->kind == IMAGE_1D_ARRAY || image->kind == IMAGE_2D_ARRAY)
        description.image_array_size = image->sizes[IMAGE_KINDS[image->kind].dimensions - 1];
    if (image->kind == IMAGE_BUFFER) {
        resource->pixels =
            memory_new(resource->device, resource->size / image->sizes[0] * description.image_width, error);
        description.buffer = resource->pixels;
        if (!resource->pixels)
            return FALSE;
    }
    cl_image_format format = format_of(&resource->buffer);
    void *host = resource->pixels ? NULL : resource->address;
    cl_mem_flags flags = access_for(resource->device, &resource->buffer) | (host ? CL_MEM_USE_HOST_PTR : 0);
    cl_int status = CL_SUCCESS;
    resource->memory = clCreateImage(resource->device->context, flags, &format, &description, host, &status);
    return status_ok(status, "making an image", error);
}

static void destroy_image(Resource *resource) {
    memory_free(resource->memory);
    memory_free(resource->pixels);
}

static const size_t ORIGIN[3];

static gboolean write_image(const Resource *resource, G_GNUC_UNUSED size_t offset, G_GNUC_UNUSED size_t size,
                            const void *from, GError **error) {
    return status_ok(clEnqueueWriteImage(resource->device->queue, resource->memory, CL_TRUE, ORIGIN,
                                         resource->buffer.image.sizes, 0, 0, from, 0, NULL, NULL),
                     "writing an image", error);
}

static gboolean read_image(const Resource *resource, G_GNUC_UNUSED size_t offset, G_GNUC_UNUSED size_t size,
                           void *to, GError **error) {
    return status_ok(clEnqueueReadImage(resource->device->queue, resource->memory, CL_TRUE, ORIGIN,
                                        resource->buffer.image.sizes, 0, 0, to, 0, NULL, NULL),
                     "reading an image", error);
}

/* OpenCL's own fill takes a colour, which it converts, and not the bytes that an image is to hold. */
static gboolean fill_image(const Resource *resource, const void *pattern, size_t pattern_size,
                           GError **error) {
    g_autofree char *contents = memcpy(g_malloc(resource->size), pattern, pattern_size);
    for (size_t done = pattern_size; done < resource->size; done *= 2)
        memcpy(contents + done, contents, MIN(done, resource->size - done));
    return write_image(resource, 0, resource->size, contents, error);
}

static gboolean copy_image(const Resource *to, const Resource *from, GError **error) {
    return status_ok(clEnqueueCopyImage(to->device->queue, from->memory, to->memory, ORIGIN, ORIGIN,
                                        to->buffer.image.sizes, 0, NULL, NULL),
                     "copying an image", error);
}

static cl_int pass_image(const Resource *resource, cl_kernel kernel, cl_uint index) {
    return clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)&resource->memory);
}

const ResourceMethods IMAGE_METHODS = {image_fits, create_image, NULL,       destroy_image, write_image,
                                       read_image, fill_image,   copy_image, pass_image};
