// One Jacobi step: each inner cell becomes the mean of its four neighbours. The border is not written.
kernel void jacobi(global float *next, global const float *grid, uint width, uint height) {
    size_t x = get_global_id(0) + 1, y = get_global_id(1) + 1;
    if (x + 1 >= width || y + 1 >= height)
        return;
    size_t i = y * width + x;
    next[i] = 0.25f * (grid[i - 1] + grid[i + 1] + grid[i - width] + grid[i + width]);
}
