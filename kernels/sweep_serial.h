// The passes of sweep.h for a CPU: a group's first work-item streams through the segment in vectors of 8.

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define CONVERT8(type, vector) JOIN(JOIN(convert_, type), 8)(vector)

typedef JOIN(SUM, 8) Sum8;
typedef JOIN(OUT, 8) Out8;

// It needs no local memory.
typedef void Workspace;
#define WORKSPACE(name) local Workspace *name = 0

#define LOAD_TERMS(in) CONVERT8(SUM, TERM(vload8(0, in)))

// A buffer of this size would not stay in the cache, so memory sets the pace.
#define STREAM_BYTES (16 << 20)

// One work-item takes the segments of this many groups, since a core prefetches better along a longer
// stretch. Only their first has a total.
#define BUNDLE 16

static bool leads_bundle(size_t group) {
    return get_local_id(0) == 0 && group % BUNDLE == 0;
}

// The first group of the tail, a stretch that one work-item scans and that so needs no totals. Where memory
// sets the pace, reading a third less in the first pass is worth more than a fourth core in the second. A
// mask is too cheap to read for that.
static size_t tail_group(uint n) {
    size_t groups = get_num_groups(0);
    return sizeof(IN) > 1 && n >= STREAM_BYTES / sizeof(IN) ? groups * 2 / 3 / BUNDLE * BUNDLE : groups;
}

static SUM sum_before_segment(global const SUM *totals, size_t own) {
    SUM sum = 0;
    for (size_t group = 0; group < own; group += BUNDLE)
        sum += totals[group];
    return sum;
}

static void total_segment(global SUM *totals, global const IN *in, uint n, local Workspace *space) {
    size_t group = get_group_id(0);
    if (!leads_bundle(group) || group >= tail_group(n))
        return;
    Segment segment = segments_of(group, BUNDLE, n);
    size_t i = segment.start;
    Sum8 lanes = 0;
    for (; i + 8 <= segment.end; i += 8)
        lanes += LOAD_TERMS(in + i);
    lanes.lo += lanes.hi;
    SUM sum = lanes.s0 + lanes.s1 + lanes.s2 + lanes.s3;
    for (; i < segment.end; i++)
        sum += TERM(in[i]);
    totals[group] = sum;
}

static void scan_segment(global OUT *out, global const IN *in, global const SUM *totals, uint n,
                         local Workspace *space) {
    size_t group = mirrored_group();
    if (!leads_bundle(group) || group > tail_group(n))
        return;
    Segment segment = segments_of(group, group == tail_group(n) ? get_num_groups(0) : BUNDLE, n);
    size_t i = segment.start;
    const Sum8 zero = 0;
    SUM carry = sum_before_segment(totals, group);
    // Storing past the cache saves reading the output in first.
    bool streams = n >= STREAM_BYTES / sizeof(OUT) && (size_t)(out + i) % sizeof(Out8) == 0;
    for (; i + 8 <= segment.end; i += 8) {
        Sum8 sums = LOAD_TERMS(in + i);
        sums += (Sum8)(zero.s0, sums.s0123, sums.s45, sums.s6);
        sums += (Sum8)(zero.s01, sums.s0123, sums.s45);
        sums += (Sum8)(zero.s0123, sums.s0123);
        Out8 result = CONVERT8(OUT, sums + carry);
        if (streams)
            __builtin_nontemporal_store(result, (global Out8 *)(out + i));
        else
            vstore8(result, 0, out + i);
        carry += sums.s7;
    }
    for (; i < segment.end; i++) {
        carry += TERM(in[i]);
        out[i] = carry;
    }
}
