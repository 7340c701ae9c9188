// Right kernels of many shapes, for `clgauge init` to guess at.
typedef float real;
typedef float4 colour;
typedef struct {
    float x, y, z;
} Point;
typedef struct {
    int count;
    float dt;
} Settings;

kernel void typedefs(global colour *output, global colour *input, real end, float2 bias, uint n) {
    size_t i = get_global_id(0);
    if (i < n)
        output[i] = input[i] * end + bias.x;
}

kernel void structs(global Point *points, Settings settings) {
    int i = get_global_id(0);
    if (i < settings.count)
        points[i].x += points[i].y * settings.dt;
}

kernel __attribute__((reqd_work_group_size(96, 1, 1))) void sums(global int *partial, global const int *x, local int *all) {
    all[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k < 96; k++)
        sum += all[k];
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = sum;
}

#define TILE 8
kernel void transpose(global float *to, global const float *from, int width, int height) {
    local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = from[get_global_id(1) * width + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[(get_group_id(0) * TILE + y) * height + get_group_id(1) * TILE + x] = tile[x][y];
}

kernel void interior(global float *next, global const float *last, int nx, int ny, int nz) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    int i = (z * ny + y) * nx + x;
    if (z > 0 && z < nz - 1)
        next[i] = last[i - nx * ny] + last[i + nx * ny];
}

kernel void sparse(global float *y, global const int *rowPtr, global const int *cols, global const float *x, int rows) {
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = rowPtr[row]; k < rowPtr[row + 1]; k++)
        sum += x[cols[k]];
    y[row] = sum;
}

kernel void scatter(global float *y, global const float *x, global const uint *where) {
    y[where[get_global_id(0)]] = x[get_global_id(0)];
}

kernel void grey(global uchar *y, global const uchar *rgb) {
    size_t i = get_global_id(0);
    y[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}

kernel void histogram(global uint *bins, global const uchar *data) {
    atomic_inc(&bins[data[get_global_id(0)]]);
}

kernel void pitched(global float *y, int step) {
    int column = get_global_id(0), row = get_global_id(1);
    y[row * step + column] = row;
}

kernel void picture(read_only image2d_t image, global int *width) {
    *width = get_image_width(image);
}

kernel void label(write_only image2d_t labels, read_only image2d_t photo, sampler_t nearest) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(labels, at, convert_uint4(255 * read_imagef(photo, nearest, at + 1)));
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define BLOCK_VALUES 32
typedef uchar byte;
struct block {
    half scale;
    byte bits[BLOCK_VALUES / 2];
    Point origin;
    float grid[2][1 + 2];
};

kernel void unpack(global float *y, global const struct block *blocks) {
    global const struct block *own = &blocks[get_global_id(0)];
    y[get_global_id(0)] = vload_half(0, &own->scale) * own->bits[15] + own->origin.z;
}

kernel void offsets(global const void *from, ulong skip, global float4 *to, ulong offsetd) {
    global const float4 *x = (global const float4 *)((global const char *)from + skip);
    to = (global float4 *)((global char *)to + offsetd);
    to[get_global_id(0)] = 2 * x[get_global_id(0)];
}

kernel void columns(global float *y, int width, int blocksize, local float *line) {
    int at = get_global_id(1) * width + get_global_id(0);
    line[get_local_id(1)] = y[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[at] = line[blocksize - 1 - get_local_id(1)];
}

kernel void stages(global int *y, local int *five) {
    for (int k = 0; k < 5; k++)
        five[5 * get_local_id(0) + k] = k;
    barrier(CLK_LOCAL_MEM_FENCE);
    y[get_global_id(0)] = five[get_local_id(0)];
}

kernel void fours(global float *y, global const float *packed, global const float *plain) {
    size_t i = get_global_id(0);
    y[i] = fmax(vload4(min(i, i), packed).w, *plain);
}
