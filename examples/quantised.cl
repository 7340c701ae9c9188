// 32 weights in 18 bytes. Byte j holds weight j in its low four bits, and weight j + 16 in its high ones.
typedef struct {
    half scale;
    uchar bits[16];
} Block;

// y = A x, with a work-item for each row. vload_half needs no extension, since it only converts.
kernel void product(global float *y, global const Block *a, global const float *x, uint rows, uint blocks) {
    size_t row = get_global_id(0);
    if (row >= rows)
        return;
    float total = 0;
    for (uint b = 0; b < blocks; b++, x += 32) {
        global const Block *block = &a[row * blocks + b];
        float sum = 0;
        for (int j = 0; j < 16; j++)
            sum += ((block->bits[j] & 15) - 8) * x[j] + ((block->bits[j] >> 4) - 8) * x[j + 16];
        total += sum * vload_half(0, &block->scale);
    }
    y[row] = total;
}
