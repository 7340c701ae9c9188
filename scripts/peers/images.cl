// The least that an image kernel does: one read and one write for each pixel.
kernel void halve(write_only image2d_t soft, read_only image2d_t photo, sampler_t edges) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(soft, at, read_imagef(photo, edges, at) * 0.5f);
}
