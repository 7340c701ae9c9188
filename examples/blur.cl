// A 3 × 3 binomial blur. The sampler repeats the pixels at the edges, and the range is exactly the image.
kernel void blur(write_only image2d_t soft, read_only image2d_t photo, sampler_t edges) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += read_imagef(photo, edges, (int2)(x + dx, y + dy)) * (float)((2 - dx * dx) * (2 - dy * dy));
    write_imagef(soft, (int2)(x, y), sum / 16);
}
