// Each kernel that mentions FAULTY has one fault, which REPAIRED mends.
#ifdef REPAIRED
#define FAULTY 0
#else
#define FAULTY 1
#endif

constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bare = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

#define HERE (int2)(get_global_id(0), get_global_id(1))
#define RIGHT (int2)(1, 0)

kernel void skips_column(write_only image2d_t y, read_only image2d_t x) {
    if (!FAULTY || HERE.x != 5)
        write_imagef(y, HERE, read_imagef(x, HERE));
}

kernel void wrong_channel(write_only image2d_t y, read_only image2d_t x) {
    float4 pixel = read_imagef(x, edge, HERE);
    pixel.z += FAULTY && HERE.x == 3 && HERE.y == 2;
    write_imagef(y, HERE, pixel);
}

kernel void clobber(write_only image2d_t y, write_only image2d_t x) {
    write_imagef(y, HERE, 1.0f);
    if (FAULTY && HERE.y == 1)
        write_imagef(x, HERE, 7.0f);
}

kernel void last_wins(write_only image2d_t y, read_only image2d_t x) {
    write_imagef(y, FAULTY ? (int2)(HERE.x, 0) : HERE, (float)HERE.y);
}

kernel void no_mask(write_only image2d_t y, read_only image2d_t x) {
    if (FAULTY || all(HERE < get_image_dim(y)))
        write_imagef(y, HERE, read_imagef(x, edge, HERE));
}

kernel void no_sampler(write_only image2d_t y, read_only image2d_t x) {
    write_imagef(y, HERE, FAULTY ? read_imagef(x, HERE - RIGHT) : read_imagef(x, edge, HERE - RIGHT));
}

kernel void bare_sampler(write_only image2d_t y, read_only image2d_t x) {
    write_imagef(y, HERE, read_imagef(x, bare, HERE + RIGHT * FAULTY));
}

kernel void given_sampler(write_only image2d_t y, read_only image2d_t x, sampler_t s) {
    write_imagef(y, HERE, read_imagef(x, s, (convert_float2(HERE) + (float2)(0.5f, 1.5f)) / convert_float2(get_image_dim(x))));
}

float4 fetch(read_only image2d_t a, int2 at) {
    return read_imagef(a, at);
}

// The helper calls its image by the name of the other one, which has the same size.
kernel void second_input(write_only image2d_t y, read_only image2d_t a, read_only image2d_t b) {
    write_imagef(y, HERE, fetch(a, HERE) + fetch(b, HERE + RIGHT * FAULTY));
}

kernel void wrong_function(write_only image2d_t y, read_only image2d_t x) {
    write_imagef(y, HERE, FAULTY ? convert_float4(read_imageui(x, HERE)) : read_imagef(x, HERE));
}

kernel void unset(write_only image2d_t y, read_only image2d_t x) {
    write_imagef(y, HERE, FAULTY ? read_imagef(x, HERE) : 0.0f);
}

#ifdef IMAGE
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define JOIN(a, b) a##b
#define WITH(function, suffix) JOIN(function, suffix)

kernel void copy(write_only IMAGE y, read_only IMAGE x) {
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    WITH(write_image, SUFFIX)(y, at.AT, WITH(read_image, SUFFIX)(x, at.AT));
}
#endif
