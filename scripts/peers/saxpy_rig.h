/* The OpenCL set-up that the timing peers share: one kernel of a tree, on fresh buffers, with nothing of
 * clgauge's. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} Rig;

static inline void must(cl_int status, const char *doing) {
    if (status != CL_SUCCESS) {
        (void)fprintf(stderr, "%s failed with status %d\n", doing, status);
        exit(2);
    }
}

static inline Rig rig_open(void) {
    Rig rig;
    cl_platform_id platform = NULL;
    cl_int status = CL_SUCCESS;
    must(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    must(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &rig.device, NULL), "finding a device");
    rig.context = clCreateContext(NULL, 1, &rig.device, NULL, NULL, &status);
    must(status, "making a context");
    rig.queue = clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_PROFILING_ENABLE, &status);
    must(status, "making a queue");
    return rig;
}

static inline cl_kernel rig_build(const Rig *rig, const char *path, const char *options, const char *name) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    must(file ? CL_SUCCESS : CL_INVALID_VALUE, path);
    size_t size = fread(text, 1, sizeof text, file);
    (void)fclose(file);
    const char *source = text;
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(rig->context, 1, &source, &size, &status);
    must(clBuildProgram(program, 1, &rig->device, options, NULL, NULL), "building");
    cl_kernel kernel = clCreateKernel(program, name, &status);
    must(status, name);
    return kernel;
}

/* Three buffers of `count` ones, as floats or doubles. */
static inline void rig_allocate(const Rig *rig, size_t count, size_t element, cl_mem buffers[3]) {
    const float single = 1;
    const double wide = 1;
    for (int i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(rig->context, CL_MEM_READ_WRITE, count * element, NULL, NULL);
        must(clEnqueueFillBuffer(rig->queue, buffers[i],
                                 element == sizeof wide ? (const void *)&wide : &single, element, 0,
                                 count * element, 0, NULL, NULL),
             "filling");
    }
}

/* For kernels with saxpy's parameters: z, a, x, y, n. */
static inline void rig_bind(cl_kernel kernel, const cl_mem buffers[3], cl_ulong count, size_t element) {
    const float single = 2;
    const double wide = 2;
    must(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffers[0]), "passing z");
    must(clSetKernelArg(kernel, 1, element, element == sizeof wide ? (const void *)&wide : &single),
         "passing a");
    must(clSetKernelArg(kernel, 2, sizeof(cl_mem), (const void *)&buffers[1]), "passing x");
    must(clSetKernelArg(kernel, 3, sizeof(cl_mem), (const void *)&buffers[2]), "passing y");
    must(clSetKernelArg(kernel, 4, sizeof count, &count), "passing n");
}

static inline double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

typedef struct {
    double device_ns, wall_ns;
} Timing;

/* `group` is 0 where the runtime picks. */
static inline void rig_enqueue(const Rig *rig, cl_kernel kernel, size_t count, size_t group,
                               cl_event *event) {
    size_t items = group ? (count + group - 1) / group * group : count;
    must(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &items, group ? &group : NULL, 0, NULL, event),
         "launching");
}

static inline Timing rig_launch(const Rig *rig, cl_kernel kernel, size_t count, size_t group) {
    cl_event event = NULL;
    double start_ns = now_ns();
    rig_enqueue(rig, kernel, count, group, &event);
    clFinish(rig->queue);
    double wall_ns = now_ns() - start_ns;
    cl_ulong start = 0;
    cl_ulong end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    Timing timing = {(double)(end - start), wall_ns};
    return timing;
}
