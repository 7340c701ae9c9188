// y = A x, with A in compressed sparse rows: row r has the entries from starts[r] up to starts[r + 1].
kernel void spmv(global float *y, global const uint *starts, global const uint *columns,
                 global const float *values, global const float *x, uint rows) {
    size_t row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0;
    for (uint k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
