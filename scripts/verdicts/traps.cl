// Kernels on which plain pairs give wrong answers. Each is truly slower where HEAD is 1.

// The head's stores bypass the caches, so the base's next launch finds z gone from them.
kernel void carry_over(global float16 *z, global const float16 *x, global const float16 *y) {
    size_t i = get_global_id(0);
#if HEAD
    __builtin_nontemporal_store(2 * x[i] + y[i], z + i);
#else
    z[i] = 2 * x[i] + y[i];
#endif
}

kernel void roll(global uint *die) {
    *die = *die * 1664525 + 1013904223;
}

// The head takes `head_steps` in one launch of `one_in`.
kernel void spin(global uint *z, global const uint *die, int steps, int head_steps, uint one_in) {
    uint state = (uint)get_global_id(0) | 1;
    int count = HEAD && (*die >> 8) % one_in == 0 ? head_steps : steps;
#pragma nounroll
    for (int step = 0; step < count; step++)
        state *= state + 2;
    z[get_global_id(0)] = state & 1;
}

// Each work-item sorts a run. The head's bubble sort loses only on runs that are not yet sorted.
kernel void sort_runs(global int *values, int length) {
    global int *run = values + get_global_id(0) * length;
#if HEAD
    for (bool moved = true; moved;) {
        moved = false;
        for (int i = 1; i < length; i++) {
            int left = run[i - 1];
            if (left > run[i]) {
                run[i - 1] = run[i];
                run[i] = left;
                moved = true;
            }
        }
    }
#else
    for (int i = 1; i < length; i++) {
        int value = run[i];
        int place = i;
        for (; place > 0 && run[place - 1] > value; place--)
            run[place] = run[place - 1];
        run[place] = value;
    }
#endif
}
