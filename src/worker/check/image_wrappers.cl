/* Put before a program's source, this wraps the functions that read and write images. An access outside an
 * image, or by the function for another kind of channel, is logged and not made. image_log.c reads the log, and
 * defines CLGAUGE_LOG, its address, and CLGAUGE_CAPACITY. Every name starts with clgauge, so that no macro of
 * the program's own changes it. */
#pragma clang diagnostic ignored "-Weverything"

#if __OPENCL_C_VERSION__ >= 120
#define CLGAUGE_OWN static __attribute__((overloadable))
#else
#define CLGAUGE_OWN __attribute__((overloadable))
#endif

/* Passing the line takes a variadic macro, which older compilers refuse in OpenCL C. */
#if __clang_major__ >= 12
#define CLGAUGE_LINE int clgauge_line,
#else
#define CLGAUGE_LINE
enum { clgauge_line = 0 };
#endif

/* The result is a ChannelClass. */
CLGAUGE_OWN int clgauge_class(int clgauge_type) {
    if (clgauge_type == CLK_SIGNED_INT8 || clgauge_type == CLK_SIGNED_INT16 || clgauge_type == CLK_SIGNED_INT32)
        return 1;
    if (clgauge_type == CLK_UNSIGNED_INT8 || clgauge_type == CLK_UNSIGNED_INT16 || clgauge_type == CLK_UNSIGNED_INT32)
        return 2;
    return 0;
}

/* The log's first record holds only the count of the others. A record is an ImageAccess. */
CLGAUGE_OWN __attribute__((noinline)) void clgauge_log(int clgauge_x, int clgauge_y, int clgauge_z, int clgauge_width,
                                                       int clgauge_height, int clgauge_depth, int clgauge_place,
                                                       int clgauge_facts) {
    volatile __global int *clgauge_count = (volatile __global int *)CLGAUGE_LOG;
    int clgauge_n = *clgauge_count > CLGAUGE_CAPACITY ? CLGAUGE_CAPACITY : atomic_inc(clgauge_count);
    if (clgauge_n < CLGAUGE_CAPACITY)
        ((__global int8 *)CLGAUGE_LOG)[1 + clgauge_n] = (int8)(clgauge_x, clgauge_y, clgauge_z, clgauge_width,
                                                               clgauge_height, clgauge_depth, clgauge_place, clgauge_facts);
}

CLGAUGE_OWN __attribute__((always_inline)) bool clgauge_allows(int4 clgauge_at, int4 clgauge_size, int clgauge_type,
                                                               int clgauge_taken, int clgauge_place, int clgauge_facts) {
    int clgauge_held = clgauge_class(clgauge_type);
    if (clgauge_held != clgauge_taken)
        clgauge_at = 0;
    else if ((uint)clgauge_at.s0 < clgauge_size.s0 && (uint)clgauge_at.s1 < clgauge_size.s1 &&
             (uint)clgauge_at.s2 < clgauge_size.s2)
        return true;
    clgauge_log(clgauge_at.s0, clgauge_at.s1, clgauge_at.s2, clgauge_size.s0, clgauge_size.s1, clgauge_size.s2,
                clgauge_place, clgauge_facts | clgauge_taken << 16 | clgauge_held << 24);
    return false;
}

/* The pixel that a coordinate lies in. A layer is never normalized, and is rounded to the nearest. */
CLGAUGE_OWN int4 clgauge_pixel(float4 clgauge_at, int4 clgauge_size, int4 clgauge_layer, uint clgauge_sampler) {
    float4 clgauge_scaled = clgauge_sampler & 1 ? clgauge_at * convert_float4(clgauge_size) : clgauge_at;
    return convert_int4_sat(floor(select(clgauge_scaled, clgauge_at + 0.5f, clgauge_layer)));
}

CLGAUGE_OWN int4 clgauge_pixel(int4 clgauge_at, int4 clgauge_size, int4 clgauge_layer, uint clgauge_sampler) {
    return clgauge_at;
}

/* A sampler cannot be asked what it does. So the program's samplers become numbers, which pick one of these.
 * With no addressing a linear filter may still reach over the edge, so that is clamped. */
#define CLGAUGE_SAMPLERS(X, a, b, c) \
    CLGAUGE_FILTERS(X, a, b, c, 0x2, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE) \
    CLGAUGE_FILTERS(X, a, b, c, 0x4, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP) \
    CLGAUGE_FILTERS(X, a, b, c, 0x3, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE) \
    CLGAUGE_FILTERS(X, a, b, c, 0x5, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP) \
    CLGAUGE_FILTERS(X, a, b, c, 0x7, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT) \
    CLGAUGE_FILTERS(X, a, b, c, 0x9, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT)
#define CLGAUGE_FILTERS(X, a, b, c, bits, real) \
    X(a, b, c, clgauge_nearest_##bits, bits, real | CLK_FILTER_NEAREST) \
    X(a, b, c, clgauge_linear_##bits, 0x20 | bits, real | CLK_FILTER_LINEAR)
#define CLGAUGE_DECLARE(a, b, c, name, bits, real) __constant sampler_t name = real;
#define CLGAUGE_CASE(read, image, at, name, bits, real) case bits: return read(image, name, at);
CLGAUGE_SAMPLERS(CLGAUGE_DECLARE, 0, 0, 0)

/* PoCL 3.1 and 5.0 declare the queries for an image1d_buffer_t, and abort on a kernel that calls one. They hold
 * all images in the same way. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define CLGAUGE_ASKED_1(i) __builtin_astype(i, image1d_t)
#else
#define CLGAUGE_ASKED_1(i) i
#endif
#define CLGAUGE_ASKED_0(i) i
#define CLGAUGE_ASKED_2(i) i
#define CLGAUGE_ASKED_3(i) i
#define CLGAUGE_ASKED_4(i) i
#define CLGAUGE_ASKED_5(i) i

/* For each ImageKind: its coordinate with four lanes, its size, and which lane is a layer. */
#define CLGAUGE_AT_1(T, at) (T##4)(at, 0, 0, 0)
#define CLGAUGE_AT_2(T, at) (T##4)(at, 0, 0)
#define CLGAUGE_AT_4(T, at) (T##4)(at.s012, 0)
#define CLGAUGE_SIZE_0(i) (int4)(get_image_width(i), 1, 1, 1)
#define CLGAUGE_SIZE_1(i) CLGAUGE_SIZE_0(CLGAUGE_ASKED_1(i))
#define CLGAUGE_SIZE_2(i) (int4)(get_image_width(i), get_image_height(i), 1, 1)
#define CLGAUGE_SIZE_3(i) (int4)(get_image_width(i), get_image_height(i), get_image_depth(i), 1)
#define CLGAUGE_SIZE_4(i) (int4)(get_image_width(i), (int)get_image_array_size(i), 1, 1)
#define CLGAUGE_SIZE_5(i) (int4)(get_image_width(i), get_image_height(i), (int)get_image_array_size(i), 1)
#define CLGAUGE_LAYER(kind) (int4)(0, kind == 4 ? -1 : 0, kind == 5 ? -1 : 0, 0)
typedef int clgauge_int1;
typedef int2 clgauge_int2;
typedef int4 clgauge_int4;
typedef float clgauge_float1;
typedef float2 clgauge_float2;
typedef float4 clgauge_float4;

#define CLGAUGE_ALLOWS(kind, at, class, is_write) \
    clgauge_allows(at, CLGAUGE_SIZE_##kind(clgauge_image), \
                   get_image_channel_data_type(CLGAUGE_ASKED_##kind(clgauge_image)), class, clgauge_line, kind | is_write << 8)

#define CLGAUGE_READ(Image, kind, lanes, Pixel, class, read, write, own) \
    CLGAUGE_OWN Pixel own##_read(CLGAUGE_LINE Image clgauge_image, clgauge_int##lanes clgauge_at) { \
        if (!CLGAUGE_ALLOWS(kind, CLGAUGE_AT_##lanes(int, clgauge_at), class, 0)) \
            return 0; \
        return read(clgauge_image, clgauge_at); \
    }

#define CLGAUGE_SAMPLE_AT(T, Image, kind, lanes, Pixel, class, read, own) \
    CLGAUGE_OWN __attribute__((always_inline)) Pixel own##_read(CLGAUGE_LINE Image clgauge_image, uint clgauge_sampler, \
                                                                clgauge_##T##lanes clgauge_at) { \
        bool clgauge_is_bare = (clgauge_sampler & 0xe) == 0; \
        int4 clgauge_judged = 0; \
        if (clgauge_is_bare) \
            clgauge_judged = clgauge_pixel(CLGAUGE_AT_##lanes(T, clgauge_at), CLGAUGE_SIZE_##kind(clgauge_image), \
                                           CLGAUGE_LAYER(kind), clgauge_sampler); \
        if (!CLGAUGE_ALLOWS(kind, clgauge_judged, class, 0)) \
            return 0; \
        switch ((clgauge_sampler & 0x2f) | (clgauge_is_bare ? 2 : 0)) { \
            CLGAUGE_SAMPLERS(CLGAUGE_CASE, read, clgauge_image, clgauge_at) \
        } \
        return 0; \
    }
#define CLGAUGE_SAMPLE(Image, kind, lanes, Pixel, class, read, write, own) \
    CLGAUGE_SAMPLE_AT(int, Image, kind, lanes, Pixel, class, read, own) \
    CLGAUGE_SAMPLE_AT(float, Image, kind, lanes, Pixel, class, read, own)

#define CLGAUGE_WRITE(Image, kind, lanes, Pixel, class, read, write, own) \
    CLGAUGE_OWN void own##_write(CLGAUGE_LINE Image clgauge_image, clgauge_int##lanes clgauge_at, Pixel clgauge_value) { \
        if (CLGAUGE_ALLOWS(kind, CLGAUGE_AT_##lanes(int, clgauge_at), class, 1)) \
            write(clgauge_image, clgauge_at, clgauge_value); \
    }

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLGAUGE_HALF(X, Image, kind, lanes) X(Image, kind, lanes, half4, 0, read_imageh, write_imageh, clgauge_h)
#else
#define CLGAUGE_HALF(X, Image, kind, lanes)
#endif
#define CLGAUGE_WRAP(X, Image, kind, lanes) \
    X(Image, kind, lanes, float4, 0, read_imagef, write_imagef, clgauge_f) \
    X(Image, kind, lanes, int4, 1, read_imagei, write_imagei, clgauge_i) \
    X(Image, kind, lanes, uint4, 2, read_imageui, write_imageui, clgauge_ui) \
    CLGAUGE_HALF(X, Image, kind, lanes)

#if __OPENCL_C_VERSION__ >= 120
#define CLGAUGE_WRAP_FLAT(X, access) \
    CLGAUGE_WRAP(X, access image1d_t, 0, 1) \
    CLGAUGE_WRAP(X, access image2d_t, 2, 2) \
    CLGAUGE_WRAP(X, access image1d_array_t, 4, 2) \
    CLGAUGE_WRAP(X, access image2d_array_t, 5, 4)
CLGAUGE_WRAP_FLAT(CLGAUGE_READ, __read_only)
CLGAUGE_WRAP(CLGAUGE_READ, __read_only image3d_t, 3, 4)
CLGAUGE_WRAP(CLGAUGE_READ, __read_only image1d_buffer_t, 1, 1)
CLGAUGE_WRAP(CLGAUGE_WRITE, __write_only image1d_buffer_t, 1, 1)
#else
#define CLGAUGE_WRAP_FLAT(X, access) CLGAUGE_WRAP(X, access image2d_t, 2, 2)
#endif
CLGAUGE_WRAP_FLAT(CLGAUGE_SAMPLE, __read_only)
CLGAUGE_WRAP(CLGAUGE_SAMPLE, __read_only image3d_t, 3, 4)
CLGAUGE_WRAP_FLAT(CLGAUGE_WRITE, __write_only)

#ifdef cl_khr_3d_image_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
CLGAUGE_WRAP(CLGAUGE_WRITE, __write_only image3d_t, 3, 4)
#endif

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_read_write_images)
CLGAUGE_WRAP_FLAT(CLGAUGE_READ, __read_write)
CLGAUGE_WRAP_FLAT(CLGAUGE_WRITE, __read_write)
CLGAUGE_WRAP(CLGAUGE_READ, __read_write image1d_buffer_t, 1, 1)
CLGAUGE_WRAP(CLGAUGE_WRITE, __read_write image1d_buffer_t, 1, 1)
#ifdef cl_khr_3d_image_writes
CLGAUGE_WRAP(CLGAUGE_READ, __read_write image3d_t, 3, 4)
CLGAUGE_WRAP(CLGAUGE_WRITE, __read_write image3d_t, 3, 4)
#endif
#endif

/* Some runtimes have macros of these names. */
#undef read_imagef
#undef read_imagei
#undef read_imageui
#undef read_imageh
#undef write_imagef
#undef write_imagei
#undef write_imageui
#undef write_imageh
#if __clang_major__ >= 12
#define CLGAUGE_HERE (__INCLUDE_LEVEL__ ? -__LINE__ : __LINE__)
#define read_imagef(...) clgauge_f_read(CLGAUGE_HERE, __VA_ARGS__)
#define read_imagei(...) clgauge_i_read(CLGAUGE_HERE, __VA_ARGS__)
#define read_imageui(...) clgauge_ui_read(CLGAUGE_HERE, __VA_ARGS__)
#define read_imageh(...) clgauge_h_read(CLGAUGE_HERE, __VA_ARGS__)
#define write_imagef(...) clgauge_f_write(CLGAUGE_HERE, __VA_ARGS__)
#define write_imagei(...) clgauge_i_write(CLGAUGE_HERE, __VA_ARGS__)
#define write_imageui(...) clgauge_ui_write(CLGAUGE_HERE, __VA_ARGS__)
#define write_imageh(...) clgauge_h_write(CLGAUGE_HERE, __VA_ARGS__)
#else
#define read_imagef clgauge_f_read
#define read_imagei clgauge_i_read
#define read_imageui clgauge_ui_read
#define read_imageh clgauge_h_read
#define write_imagef clgauge_f_write
#define write_imagei clgauge_i_write
#define write_imageui clgauge_ui_write
#define write_imageh clgauge_h_write
#endif

/* The bits are those of SPIR, whatever this compiler's own are. */
#undef CLK_NORMALIZED_COORDS_FALSE
#undef CLK_NORMALIZED_COORDS_TRUE
#undef CLK_ADDRESS_NONE
#undef CLK_ADDRESS_CLAMP_TO_EDGE
#undef CLK_ADDRESS_CLAMP
#undef CLK_ADDRESS_REPEAT
#undef CLK_ADDRESS_MIRRORED_REPEAT
#undef CLK_FILTER_NEAREST
#undef CLK_FILTER_LINEAR
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 6
#define CLK_ADDRESS_MIRRORED_REPEAT 8
#define CLK_FILTER_NEAREST 0x10
#define CLK_FILTER_LINEAR 0x20
#define sampler_t uint
