// One step of a bitonic sort: each work-item orders one pair of keys that lie `gap` apart.
// Runs of `run` keys rise and fall in turn, so that two of them make a bitonic run for the next merge.
kernel void bitonic_step(global uint *keys, uint run, uint gap) {
    size_t pair = get_global_id(0);
    size_t left = 2 * pair - (pair & (gap - 1)), right = left + gap;
    uint low = min(keys[left], keys[right]), high = max(keys[left], keys[right]);
    bool rises = (left & run) == 0;
    keys[left] = rises ? low : high;
    keys[right] = rises ? high : low;
}
