#include "worker/opencl/utility_kernels.h"

#include "worker/opencl/build.h"
#include "worker/opencl/call.h"

enum { MIB = 1 << 20, MAX_SCRUBBED_BYTES = 64 << 10, GROUPS_PER_UNIT = 16, EVICTION_GROUP = 64 };

/* The scrub goes over its memory several times, so that a group lasts until the other units have woken. */
static const char SOURCE[] = "kernel void scrub(volatile local uint *memory, uint count) {\n"
                             "    for (uint pass = 0; pass < 8; pass++)\n"
                             "        for (uint i = get_local_id(0); i < count; i += get_local_size(0))\n"
                             "            memory[i] = 0xffffffffu;\n"
                             "}\n"
                             "kernel void hold(global uint *out) {\n"
                             "    volatile local uint slot;\n"
                             "    *out = slot = 1;\n"
                             "}\n"
                             "kernel void evict(global uint *ballast, uint stride) {\n"
                             "    size_t i = get_global_id(0) * stride;\n"
                             "    if (ballast[i] != 0)\n"
                             "        ballast[i] = 0;\n"
                             "}\n";
static const Program UTILITIES = OWN_PROGRAM("clgauge's own kernels", "utilities", SOURCE);

static gboolean enqueue(Device *device, OwnLaunch launch, GError **error) {
    return build_enqueue(device, build_program(device, &UTILITIES, &(Variant){0}, error), launch, error);
}

static size_t group_size(const Device *device) {
    return MIN(EVICTION_GROUP, device_limit(device, "max_workgroup"));
}

gboolean runtime_counts_local_memory(Device *device) {
    const Build *build = build_program(device, &UTILITIES, &(Variant){0}, NULL);
    guint64 bytes = 0;
    size_t answer_size = 0;
    return build && kernel_local_memory(device, build, "hold", &bytes, &answer_size, NULL) && bytes > 0;
}

gboolean scrub_local_memory(Device *device, GError **error) {
    size_t size = MIN(device_limit(device, "local_memory_bytes") / 4 * 3, MAX_SCRUBBED_BYTES);
    size_t group = device_is_cpu(device) ? 1 : group_size(device);
    size_t groups = GROUPS_PER_UNIT * device_limit(device, "compute_units");
    return enqueue(device,
                   (OwnLaunch){"scrub", size, NULL, (cl_uint)(size / sizeof(cl_uint)), groups * group, group},
                   error);
}

static size_t ballast_size(const Device *device) {
    /* NVIDIA reports its first-level caches only, and they are a tenth of the second level. */
    size_t floor = (size_t)(device_is_cpu(device) ? 64 : 256) * MIB;
    size_t size = MAX(2 * device_limit(device, "cache_bytes"), floor);
    return MIN(size, device_limit(device, "max_buffer_bytes") / 2) / MIB * MIB;
}

Memory *ballast_new(Device *device, GError **error) {
    size_t size = ballast_size(device);
    g_autoptr(Memory) ballast = memory_new(device, size, error);
    guint64 zero = 0;
    return ballast && memory_fill(device, ballast, size, &zero, sizeof zero, error)
               ? g_steal_pointer(&ballast)
               : NULL;
}

gboolean evict_caches(Device *device, Memory *ballast, GError **error) {
    const cl_uint sector_bytes = 32;
    return enqueue(device,
                   (OwnLaunch){"evict", sizeof(cl_mem), (const void *)&ballast,
                               sector_bytes / sizeof(cl_uint), ballast_size(device) / sector_bytes,
                               group_size(device)},
                   error);
}
