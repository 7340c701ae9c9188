/* An OpenCL layer that makes the real driver behave as weaker or faulty ones do. The environment variable
 * LIES has a list of the names in tests/support/lies.h, joined by commas. */
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { SMALL_GROUP = 256, LARGE_BUFFER = 1 << 20, CLOCK_ERROR = 42, COARSE_STEP_NS = 1000, ENQUEUE_US = 100 };

static const cl_icd_dispatch *real;
static cl_icd_dispatch altered;
static const char *lies;

static bool tells(const char *lie) {
    size_t length = strlen(lie);
    for (const char *at = lies; (at = strstr(at, lie)); at++)
        if ((at == lies || at[-1] == ',') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

static bool is_first_device(cl_device_id device) {
    cl_platform_id platform = NULL;
    cl_device_id first = NULL;
    real->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    real->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, NULL);
    return device == first;
}

static cl_int device_info(cl_device_id device, cl_device_info what, size_t size, void *value,
                          size_t *needed) {
    cl_int status = real->clGetDeviceInfo(device, what, size, value, needed);
    if (status != CL_SUCCESS || !value)
        return status;
    char *doubles = what == CL_DEVICE_EXTENSIONS ? strstr(value, "cl_khr_fp64") : NULL;
    if (doubles && tells("no-double"))
        memset(doubles, ' ', strlen("cl_khr_fp64"));
    if (what == CL_DEVICE_TYPE && tells("gpu") && is_first_device(device))
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE && tells("small-groups"))
        *(size_t *)value = SMALL_GROUP;
    if (what == CL_DEVICE_PROFILING_TIMER_RESOLUTION && tells("coarse-timer"))
        *(size_t *)value = COARSE_STEP_NS;
    return status;
}

/* Processes that share a folder share the device. The lock lasts until the process ends. */
static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status) {
    if (!tells("exclusive") || flock(open(".", O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) == 0)
        return real->clCreateContext(properties, count, devices, notify, data, status);
    if (status)
        *status = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

/* The message is Clang's on a device that has no double. */
static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *status) {
    if (!tells("no-double") || count != 1 || lengths)
        return real->clCreateProgramWithSource(context, count, sources, lengths, status);
    const char *both[] = {"#undef cl_khr_fp64\n#define double _Pragma(\"GCC error \\\"use of type 'double' "
                          "requires cl_khr_fp64 support\\\"\") float\n#line 1\n",
                          sources[0]};
    return real->clCreateProgramWithSource(context, 2, both, NULL, status);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    if (size < LARGE_BUFFER || !tells("no-memory"))
        return real->clCreateBuffer(context, flags, size, host, status);
    if (status)
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

/* PoCL's lead-in may share a core with the host, and end before the host goes on. A GPU's runs beside the
 * host, so this one is held back until the host waits. */
static cl_event hold;

static bool hold_lead_in(cl_kernel kernel) {
    char name[sizeof "lead_in"] = "";
    real->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    if (strcmp(name, "lead_in") != 0)
        return false;
    cl_context context = NULL;
    real->clGetKernelInfo(kernel, CL_KERNEL_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    hold = real->clCreateUserEvent(context, NULL);
    return true;
}

static cl_int finish(cl_command_queue queue) {
    if (hold) {
        real->clSetUserEventStatus(hold, CL_COMPLETE);
        real->clReleaseEvent(hold);
        hold = NULL;
    }
    return real->clFinish(queue);
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *global, const size_t *group, cl_uint waits,
                             const cl_event *wait_list, cl_event *event) {
    size_t items = 1;
    for (cl_uint d = 0; group && d < dimensions; d++)
        items *= group[d];
    if (items > SMALL_GROUP && tells("small-groups"))
        return CL_INVALID_WORK_GROUP_SIZE;
    if (global[0] >= LARGE_BUFFER / sizeof(cl_int) && tells("no-memory-at-launch"))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (tells("slow-enqueue") || tells("slower-enqueue"))
        usleep(tells("slow-enqueue") ? ENQUEUE_US : 10 * ENQUEUE_US);
    if (hold_lead_in(kernel)) {
        waits = 1;
        wait_list = &hold;
    }
    return real->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, group, waits, wait_list,
                                        event);
}

static cl_int group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t size,
                         void *value, size_t *needed) {
    cl_int status = real->clGetKernelWorkGroupInfo(kernel, device, what, size, value, needed);
    if (status != CL_SUCCESS || !value)
        return status;
    if (what == CL_KERNEL_LOCAL_MEM_SIZE && tells("no-local-size"))
        *(cl_ulong *)value = 0;
    if (what == CL_KERNEL_WORK_GROUP_SIZE && (tells("small-groups") || tells("modest-kernels")))
        *(size_t *)value = SMALL_GROUP;
    return status;
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t size,
                            void *value, size_t *needed) {
    return tells("no-argument-info") ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE
                                     : real->clGetKernelArgInfo(kernel, index, what, size, value, needed);
}

/* One event in four, and the same answer for both of its stamps. */
static bool is_unlucky(cl_event event) {
    cl_ulong start = 0;
    real->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    return start * 0x9e3779b97f4a7c15U >> 62 == 0;
}

static cl_int profiling_info(cl_event event, cl_profiling_info what, size_t size, void *value,
                             size_t *needed) {
    if (!value || (tells("sometimes") && !is_unlucky(event)))
        return real->clGetEventProfilingInfo(event, what, size, value, needed);
    if (tells("stamps-unset"))
        return CL_SUCCESS;
    if (tells("stamps-backwards"))
        what = what == CL_PROFILING_COMMAND_END ? CL_PROFILING_COMMAND_START : CL_PROFILING_COMMAND_END;
    cl_int status = real->clGetEventProfilingInfo(event, what, size, value, needed);
    cl_ulong *stamp = value;
    if (tells("stamps-zero"))
        *stamp = 0;
    if (tells("stamps-large"))
        *stamp *= CLOCK_ERROR;
    if (tells("stamps-small"))
        *stamp /= CLOCK_ERROR;
    if (tells("coarse-timer"))
        *stamp -= *stamp % COARSE_STEP_NS;
    return status;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    if (param_name != CL_LAYER_API_VERSION ||
        (param_value && param_value_size < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (param_value)
        *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    lies = getenv("LIES") ? getenv("LIES") : "";
    real = target_dispatch;
    altered.clGetDeviceInfo = device_info;
    altered.clCreateContext = create_context;
    altered.clCreateProgramWithSource = create_program;
    altered.clCreateBuffer = create_buffer;
    altered.clEnqueueNDRangeKernel = enqueue_kernel;
    altered.clFinish = finish;
    altered.clGetKernelWorkGroupInfo = group_info;
    altered.clGetKernelArgInfo = argument_info;
    altered.clGetEventProfilingInfo = profiling_info;
    cl_uint entries = sizeof altered / sizeof(void *);
    *num_entries_ret = num_entries < entries ? num_entries : entries;
    *layer_dispatch_ret = &altered;
    return CL_SUCCESS;
}
