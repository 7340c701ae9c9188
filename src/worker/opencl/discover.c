#include "worker/opencl/discover.h"

#include <string.h>

#include "support/error.h"

enum { MAX_PLATFORMS = 64, MAX_DEVICES = 256 };

typedef enum { PLATFORM_TEXT, DEVICE_TEXT, DEVICE_NUMBER } QueryKind;

static const struct {
    const char *key;
    cl_uint parameter;
    QueryKind kind;
} QUERIES[] = {
    {"name", CL_DEVICE_NAME, DEVICE_TEXT},
    {"vendor", CL_DEVICE_VENDOR, DEVICE_TEXT},
    {"platform", CL_PLATFORM_NAME, PLATFORM_TEXT},
    {"runtime", CL_PLATFORM_VERSION, PLATFORM_TEXT},
    {"driver", CL_DRIVER_VERSION, DEVICE_TEXT},
    {"compute_units", CL_DEVICE_MAX_COMPUTE_UNITS, DEVICE_NUMBER},
    {"max_workgroup", CL_DEVICE_MAX_WORK_GROUP_SIZE, DEVICE_NUMBER},
    {"global_memory_bytes", CL_DEVICE_GLOBAL_MEM_SIZE, DEVICE_NUMBER},
    {"max_buffer_bytes", CL_DEVICE_MAX_MEM_ALLOC_SIZE, DEVICE_NUMBER},
    {"local_memory_bytes", CL_DEVICE_LOCAL_MEM_SIZE, DEVICE_NUMBER},
    {"cache_bytes", CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, DEVICE_NUMBER},
    {"alignment_bits", CL_DEVICE_MEM_BASE_ADDR_ALIGN, DEVICE_NUMBER},
    {"timer_resolution_ns", CL_DEVICE_PROFILING_TIMER_RESOLUTION, DEVICE_NUMBER},
    {"extensions", CL_DEVICE_EXTENSIONS, DEVICE_TEXT},
};

GPtrArray *discover_devices(GError **error) {
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint p = 0; p < MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id found[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < MIN(count, MAX_DEVICES); d++)
            g_ptr_array_add(devices, found[d]);
    }
    if (devices->len)
        return g_steal_pointer(&devices);
    const char *vendors = g_getenv("OCL_ICD_VENDORS");
    return fail_null(error,
                     "no OpenCL device: the ICD loader found %s in %s%s. Install a driver, such as PoCL "
                     "(apt install pocl-opencl-icd), or point OCL_ICD_VENDORS at a folder of .icd files",
                     platform_count ? "only drivers without devices" : "no driver",
                     vendors ? "OCL_ICD_VENDORS=" : "", vendors ? vendors : "/etc/OpenCL/vendors");
}

static cl_int query(cl_device_id device, cl_uint parameter, QueryKind kind, size_t size, void *value,
                    size_t *needed) {
    if (kind != PLATFORM_TEXT)
        return clGetDeviceInfo(device, parameter, size, value, needed);
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    return clGetPlatformInfo(platform, parameter, size, value, needed);
}

static json_t *answer(cl_device_id device, cl_uint parameter, QueryKind kind) {
    size_t size = 0;
    if (query(device, parameter, kind, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    g_autofree void *value = g_malloc0(size + sizeof(cl_ulong));
    if (query(device, parameter, kind, size, value, NULL) != CL_SUCCESS)
        return NULL;
    if (kind != DEVICE_NUMBER)
        return json_from_text(g_strstrip(value));
    return json_integer(size == sizeof(cl_uint) ? *(cl_uint *)value : *(cl_long *)value);
}

static const char *type_of(cl_device_id device) {
    cl_device_type type = 0;
    clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

json_t *discover_describe(cl_device_id device) {
    json_t *description = json_pack("{s:s}", "type", type_of(device));
    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++) {
        json_t *value = answer(device, QUERIES[i].parameter, QUERIES[i].kind);
        if (value)
            json_object_set_new(description, QUERIES[i].key, value);
    }
    return description;
}

static char *name_of(cl_device_id device, cl_uint parameter, QueryKind kind) {
    g_autoptr(json_t) name = answer(device, parameter, kind);
    return g_strdup(name ? json_string_value(name) : "");
}

static gboolean matches(cl_device_id device, guint index, const char *spec) {
    if (g_ascii_strcasecmp(spec, "cpu") == 0 || g_ascii_strcasecmp(spec, "gpu") == 0)
        return g_ascii_strcasecmp(spec, type_of(device)) == 0;
    /* Longer numbers are parts of names, such as 4090. */
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(spec, 10, 0, 99, &number, NULL))
        return number == index;
    g_autofree char *name = name_of(device, CL_DEVICE_NAME, DEVICE_TEXT);
    g_autofree char *platform = name_of(device, CL_PLATFORM_NAME, PLATFORM_TEXT);
    g_autofree char *runtime = name_of(device, CL_PLATFORM_VERSION, PLATFORM_TEXT);
    return strcasestr(name, spec) || strcasestr(platform, spec) || strcasestr(runtime, spec);
}

cl_device_id discover_select(const GPtrArray *devices, const char *spec, GError **error) {
    for (guint i = 0; i < devices->len; i++)
        if (matches(devices->pdata[i], i, spec ? spec : "gpu"))
            return devices->pdata[i];
    if (!spec)
        return devices->pdata[0];
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < devices->len; i++) {
        g_autofree char *name = name_of(devices->pdata[i], CL_DEVICE_NAME, DEVICE_TEXT);
        g_string_append_printf(choices, "\n  %u  %s  %s", i, type_of(devices->pdata[i]), name);
    }
    return fail_null(error,
                     "no device matches \"%s\". Give --device an index, cpu, gpu or part of a name from "
                     "`clgauge devices`:%s",
                     spec, choices->str);
}
