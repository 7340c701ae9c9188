/* The two ways into a program's OpenCL calls, of which one at a time is open, so that nothing counts twice.
 *
 * A loader that has layers calls clInitLayer(). For any other, this library is also preloaded: every loader
 * asks dlsym() for each driver's clGetExtensionFunctionAddress, which leads to the driver's dispatch table,
 * and the hooks are written there. That works however the program found its loader. Loaders open their
 * drivers before their layers, so clInitLayer() takes those hooks out again. */
#include "layer/layer.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_DRIVERS = 32, MAX_PLATFORMS = 16, ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void *) };

typedef union {
    cl_icd_dispatch calls;
    void *entries[ENTRIES];
} Dispatch;

typedef struct {
    Dispatch *table;
    Dispatch original;
    size_t length;
} Driver;

/* These need no lock, since a loader starts under its own, before any OpenCL object exists. */
static Driver drivers[MAX_DRIVERS];
static atomic_size_t driver_count;
static Dispatch hooks, loader;
static bool is_layer;

const cl_icd_dispatch *real_calls(const void *object) {
    for (size_t i = 0; !is_layer && object && i < driver_count; i++)
        if (drivers[i].table == *(Dispatch *const *)object)
            return &drivers[i].original.calls;
    return is_layer ? &loader.calls : &drivers[0].original.calls;
}

static void prepare_hooks(void) {
    commands_hook(&hooks.calls);
    queues_hook(&hooks.calls);
    builds_hook(&hooks.calls);
    record_earliest(&journal->opencl_ns, record_now_ns());
}

static void write_entries(const Driver *driver, const Dispatch *from) {
    for (size_t i = 0; i < driver->length; i++)
        if (hooks.entries[i] && driver->original.entries[i])
            driver->table->entries[i] = from->entries[i];
}

/* The program may close a library whose calls or table are still needed, as events are read at exit. */
static void keep_loaded(const void *address) {
    Dl_info library;
    if (dladdr(address, &library))
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* A table ends with the calls of its driver's OpenCL version. */
static size_t table_length(const Dispatch *table, cl_platform_id platform) {
    char version[JOURNAL_TEXT] = "";
    table->calls.clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
    bool is_old = strncmp(version, "OpenCL 1.", strlen("OpenCL 1.")) == 0;
    return (is_old ? offsetof(cl_icd_dispatch, clCreateFromGLTexture)
                   : offsetof(cl_icd_dispatch, clCreateSamplerWithProperties)) /
           sizeof(void *);
}

static void hook_platform(cl_platform_id platform) {
    Dispatch *table = *(Dispatch **)platform;
    for (size_t i = 0; i < driver_count; i++)
        if (drivers[i].table == table)
            return;
    size_t length = table_length(table, platform);
    size_t offset = (uintptr_t)table % (size_t)getpagesize();
    if (driver_count == MAX_DRIVERS ||
        mprotect((char *)table - offset, offset + length * sizeof(void *), PROT_READ | PROT_WRITE) != 0)
        return;
    Driver *driver = &drivers[driver_count];
    *driver = (Driver){.table = table, .length = length};
    memcpy((void *)driver->original.entries, (void *)table->entries, length * sizeof(void *));
    keep_loaded(table);
    driver_count++;
    write_entries(driver, &hooks);
}

typedef void *(*Lookup)(void *library, const char *name);

static Lookup real_dlsym(void) {
    static _Atomic(Lookup) real;
    if (!real)
        real = (Lookup)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return real;
}

/* Loaders export the same function as drivers, and calling theirs would start one too early. */
static bool is_of_loader(const void *function) {
    Dl_info library;
    return dladdr(function, &library) &&
           strncmp(basename(library.dli_fname), "libOpenCL", strlen("libOpenCL")) == 0;
}

__attribute__((noinline)) static void hook_driver(void *library, const char *name) {
    void *(*find)(const char *) = (void *(*)(const char *))real_dlsym()(library, name);
    if (!find || is_layer || is_of_loader((const void *)find) || !record_open())
        return;
    prepare_hooks();
    clIcdGetPlatformIDsKHR_fn list = (clIcdGetPlatformIDsKHR_fn)find("clIcdGetPlatformIDsKHR");
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (list && !is_layer && list(MAX_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
            hook_platform(platforms[i]);
}

/* The last call must compile to a jump, since RTLD_NEXT depends on the return address. The handle is tested
 * first, because sanitizers call this with RTLD_NEXT before their strcmp() works. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name) {
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && strcmp(name, "clGetExtensionFunctionAddress") == 0)
        hook_driver(handle, name);
    return real_dlsym()(handle, name);
}

EXPORTED cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                           void *param_value, size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret) {
    if (!record_open())
        return CL_INVALID_OPERATION;
    *num_entries_ret = num_entries < ENTRIES ? num_entries : ENTRIES;
    *layer_dispatch_ret = &hooks.calls;
    if (is_layer)
        return CL_SUCCESS;
    prepare_hooks();
    memcpy((void *)loader.entries, target_dispatch, *num_entries_ret * sizeof(void *));
    keep_loaded((const void *)loader.calls.clGetEventInfo);
    for (size_t i = 0; i < driver_count; i++)
        write_entries(&drivers[i], &drivers[i].original);
    is_layer = true;
    return CL_SUCCESS;
}
