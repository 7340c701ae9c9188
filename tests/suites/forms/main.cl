/* The suite declares `number` and the functions ahead of this file. */
kernel void fill(global int *y, number factor) {
    y[place()] = scaled(factor);
}

kernel void chain(global int *y, number factor) {
    y[0] = scaled(factor);
}
