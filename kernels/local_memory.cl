// Kernels with known amounts of local memory, for groups of 10. Work-items exchange their values through it,
// so that no compiler can do without it.

#define GROUP 10

static int mirror(local int *slots, int value) {
    size_t item = get_local_id(0);
    slots[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return slots[GROUP - 1 - item];
}

// out = each group's part of x, reversed.
kernel void static_array(global int *out, global const int *x) {
    local int array[GROUP];
    out[get_global_id(0)] = mirror(array, x[get_global_id(0)]);
}

// The same.
kernel void local_argument(global int *out, global const int *x, local int *argument) {
    out[get_global_id(0)] = mirror(argument, x[get_global_id(0)]);
}

// Three times that, in shares that come out wrong if the two overlap.
kernel void array_and_argument(global int *out, global const int *x, local int *argument) {
    local int array[GROUP];
    size_t item = get_local_id(0);
    array[item] = x[get_global_id(0)];
    int twice = mirror(argument, 2 * x[get_global_id(0)]);
    out[get_global_id(0)] = twice + array[GROUP - 1 - item];
}
