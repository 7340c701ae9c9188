#include "model/image.h"

#include <string.h>

const ImageKindInfo IMAGE_KINDS[IMAGE_KIND_COUNT] = {
    [IMAGE_1D] = {"Image1D", "image1d_t", 1, {"x"}},
    [IMAGE_BUFFER] = {"ImageBuffer", "image1d_buffer_t", 1, {"x"}},
    [IMAGE_2D] = {"Image2D", "image2d_t", 2, {"x", "y"}},
    [IMAGE_3D] = {"Image3D", "image3d_t", 3, {"x", "y", "z"}},
    [IMAGE_1D_ARRAY] = {"Image1DArray", "image1d_array_t", 2, {"x", "layer"}},
    [IMAGE_2D_ARRAY] = {"Image2DArray", "image2d_array_t", 3, {"x", "y", "layer"}},
};

#define AS_NAME(name, channels) #name,
#define AS_COUNT(name, channels) channels,
const char *const CHANNEL_ORDER_NAMES[] = {CHANNEL_ORDERS(AS_NAME) NULL};
const guint CHANNEL_COUNTS[] = {CHANNEL_ORDERS(AS_COUNT)};

gboolean image_equals(const Image *a, const Image *b) {
    return a->kind == b->kind && a->order == b->order && a->is_normalized == b->is_normalized &&
           memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0;
}

char *image_format_sizes(const Image *image) {
    GString *text = g_string_new(NULL);
    for (guint d = 0; d < IMAGE_KINDS[image->kind].dimensions; d++)
        g_string_append_printf(text, "%s%zu", d ? " × " : "", image->sizes[d]);
    return g_string_free(text, FALSE);
}
