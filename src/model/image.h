/* What images and samplers are like. An image's numbers are its channels, pixel by pixel and row by row. */
#pragma once

#include <glib.h>

typedef enum {
    IMAGE_1D,
    IMAGE_BUFFER,
    IMAGE_2D,
    IMAGE_3D,
    IMAGE_1D_ARRAY,
    IMAGE_2D_ARRAY,
    IMAGE_KIND_COUNT
} ImageKind;

typedef struct {
    const char *name;    /* Image2D */
    const char *cl_name; /* image2d_t */
    guint dimensions;    /* an array's layers are its last */
    const char *axes[3]; /* what its coordinates are called */
} ImageKindInfo;

extern const ImageKindInfo IMAGE_KINDS[IMAGE_KIND_COUNT];

/* The first order with some number of channels is the default for that number. */
/* clang-format off */
#define CHANNEL_ORDERS(ORDER) \
    ORDER(R, 1) ORDER(A, 1) ORDER(INTENSITY, 1) ORDER(LUMINANCE, 1) ORDER(RG, 2) ORDER(RA, 2) \
    ORDER(RGBA, 4) ORDER(BGRA, 4) ORDER(ARGB, 4) ORDER(ABGR, 4) ORDER(sRGBA, 4) ORDER(sBGRA, 4)
/* clang-format on */

#define AS_CHANNEL_ORDER(name, channels) CHANNELS_##name,
typedef enum { CHANNEL_ORDERS(AS_CHANNEL_ORDER) CHANNEL_ORDER_COUNT } ChannelOrder;
extern const char *const CHANNEL_ORDER_NAMES[];
extern const guint CHANNEL_COUNTS[];

typedef struct {
    ImageKind kind;
    ChannelOrder order;
    gboolean is_normalized; /* kernels see its integers as floats from 0 or -1 to 1 */
    size_t sizes[3];        /* 1 in unused dimensions */
} Image;

gboolean image_equals(const Image *a, const Image *b);
/* "640 × 480"; the caller frees it. */
char *image_format_sizes(const Image *image);

/* These are in the order of the bits that OpenCL C gives them. */
typedef enum {
    ADDRESS_NONE,
    ADDRESS_CLAMP_TO_EDGE,
    ADDRESS_CLAMP,
    ADDRESS_REPEAT,
    ADDRESS_MIRRORED_REPEAT
} Addressing;

/* What a sampler does. */
typedef struct {
    Addressing addressing;
    gboolean is_linear, is_normalized;
} Sampling;
