#include "worker/opencl/device.h"

#include "support/error.h"
#include "worker/opencl/build.h"
#include "worker/opencl/discover.h"
#include "worker/opencl/status.h"

Device *device_open(cl_device_id id, const char *runtime_key, GError **error) {
    g_autoptr(Device) device = g_new0(Device, 1);
    device->id = id;
    device->runtime_key = runtime_key;
    device->description = discover_describe(id);
    device->builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, build_free);
    cl_int status = CL_SUCCESS;
    device->context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        device->queue = clCreateCommandQueue(device->context, id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status != CL_SUCCESS)
        return fail_null(error, "cannot open the device %s: %s. Is it busy? --device picks another",
                         json_get_text(device->description, "name"), status_name(status));
    return g_steal_pointer(&device);
}

void device_close(Device *device) {
    g_hash_table_unref(device->builds);
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    json_decref(device->description);
    g_free(device);
}

gboolean device_is_cpu(const Device *device) {
    return description_is_cpu(device->description);
}

gboolean device_has_extension(const Device *device, const char *extension) {
    const char *all = json_get_text(device->description, "extensions");
    g_auto(GStrv) extensions = g_strsplit(all ? all : "", " ", -1);
    return g_strv_contains((const char *const *)extensions, extension);
}

size_t device_limit(const Device *device, const char *key) {
    return (size_t)json_get_integer(device->description, key);
}

gboolean device_finish(Device *device, GError **error) {
    return status_ok(clFinish(device->queue), "waiting for the device", error);
}
