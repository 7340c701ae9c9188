#include "worker/opencl/call.h"

#include "support/error.h"
#include "worker/opencl/arguments.h"
#include "worker/opencl/status.h"

static cl_kernel create_kernel(const Build *build, const char *name, GError **error) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(build->handle, name, &status);
    g_autofree char *renamed = g_strconcat(POCL_RENAMING, name, NULL);
    kernel = kernel ? kernel : clCreateKernel(build->handle, renamed, NULL);
    if (kernel)
        return kernel;
    char names[4096] = "";
    clGetProgramInfo(build->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    g_set_error(error, CLGAUGE_ERROR, ERROR_BUILD, "%s has no kernel \"%s\" (%s); its kernels: %s",
                build->program->name, name, status_name(status),
                *names ? g_strdelimit(names, ";", ' ') : "none");
    return NULL;
}

const Parameter *call_parameter(const Call *call, guint index) {
    return (const Parameter *)g_bytes_get_data(call->signature, NULL) + index;
}

void call_name_argument(const Call *call, guint index, GError **error) {
    const Parameter *parameter = call_parameter(call, index);
    if (parameter->kind != PARAMETER_UNKNOWN)
        g_prefix_error(error, "(%s %s) ", parameter->type_name, parameter->name);
    g_prefix_error(error, "argument %u ", index + 1);
}

/* Some runtimes abort on too much local memory, so this limit is not left to the launch. */
static gboolean check_local_memory(const Call *call, GError **error) {
    guint64 reported = 0;
    size_t answer_size = 0;
    call_local_memory(call, &reported, &answer_size, NULL);
    guint64 given = 0;
    for (guint i = 0; i < call->launch->arguments->len; i++)
        given += g_array_index(call->launch->arguments, Argument, i).local_size;
    size_t limit = device_limit(call->device, "local_memory_bytes");
    /* The report includes the runtime's own bookkeeping, which may lie outside the limit. */
    if (given <= limit && reported <= limit + 1024)
        return TRUE;
    return fail_as(error, ERROR_UNFIT,
                   "it needs %" G_GUINT64_FORMAT " bytes of local memory; the device has %zu",
                   MAX(given, reported), limit);
}

static void release_sampler(gpointer sampler) {
    clReleaseSampler(sampler);
}

static void free_part(gpointer part) {
    resource_free(part);
}

Call *call_new(Device *device, Build *build, const Launch *launch, gboolean has_sampler_bits,
               GError **error) {
    g_autoptr(Call) call = g_new0(Call, 1);
    *call = (Call){device,
                   launch,
                   build,
                   create_kernel(build, launch->kernel.name, error),
                   .has_sampler_bits = has_sampler_bits,
                   .samplers = g_ptr_array_new_with_free_func(release_sampler),
                   .parts = g_ptr_array_new_with_free_func(free_part)};
    if (!call->kernel)
        return NULL;
    call->signature = signature_of(device, build, call->kernel, launch->kernel.name);
    return arguments_set(call, error) && check_local_memory(call, error) ? g_steal_pointer(&call) : NULL;
}

void call_free(Call *call) {
    if (!call)
        return;
    if (call->kernel)
        clReleaseKernel(call->kernel);
    g_clear_pointer(&call->signature, g_bytes_unref);
    g_ptr_array_unref(call->samplers);
    g_ptr_array_unref(call->parts);
    g_free(call);
}

gboolean call_bind(Call *call, Resource *const *resources, GError **error) {
    call_unbind(call);
    for (guint i = 0; i < call->launch->arguments->len; i++) {
        const Argument *argument = launch_argument(call->launch, i);
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        Resource *resource = resources[argument->buffer->position];
        size_t size = argument->buffer->layout->size;
        if (argument->is_slice) {
            resource =
                resource_part(resource, argument->slice.first * size, argument->slice.count * size, error);
            g_ptr_array_add(call->parts, resource);
        }
        if (!resource || !resource_pass(resource, call->kernel, i, error))
            return FALSE;
    }
    return TRUE;
}

void call_unbind(Call *call) {
    g_ptr_array_set_size(call->parts, 0);
}

static gboolean explain_refusal(const Call *call, cl_int status, GError **error) {
    const size_t *group = call->launch->workgroup;
    size_t required[3] = {0};
    size_t limit = 0;
    cl_device_id id = call->device->id;
    clGetKernelWorkGroupInfo(call->kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
                             NULL);
    clGetKernelWorkGroupInfo(call->kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
    if (required[0] && (required[0] != group[0] || required[1] != group[1] || required[2] != group[2]))
        return fail_as(error, ERROR_LAUNCH,
                       "the launch was refused with %s: the kernel requires workgroup = { %zu, %zu, %zu }",
                       status_name(status), required[0], required[1], required[2]);
    size_t items = group[0] * group[1] * group[2];
    limit = MIN(limit, device_limit(call->device, "max_workgroup"));
    if (status == CL_INVALID_WORK_ITEM_SIZE ||
        (items > limit && (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_OUT_OF_RESOURCES)))
        return fail_as(error, ERROR_UNFIT, "the device refuses work-groups of %zu (%s); its limit is %zu",
                       items, status_name(status), limit);
    return fail_as(error, ERROR_LAUNCH, "the launch was refused with %s%s", status_name(status),
                   status_remedy(status));
}

gboolean call_enqueue(Call *call, cl_event *event, GError **error) {
    const Launch *launch = call->launch;
    /* OpenCL 2.1 treats an empty range as a marker, and earlier versions refuse it. */
    if (launch_items(launch) == 0)
        return status_ok(clEnqueueMarkerWithWaitList(call->device->queue, 0, NULL, event), "an empty launch",
                         error);
    const size_t *offset =
        launch->offset[0] || launch->offset[1] || launch->offset[2] ? launch->offset : NULL;
    cl_int status =
        clEnqueueNDRangeKernel(call->device->queue, call->kernel, launch->dimensions, offset, launch->global,
                               launch->workgroup[0] ? launch->workgroup : NULL, 0, NULL, event);
    return status == CL_SUCCESS || explain_refusal(call, status, error);
}

static gboolean query_local_memory(const Device *device, cl_kernel kernel, guint64 *bytes,
                                   size_t *answer_size, GError **error) {
    return status_ok(clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof *bytes,
                                              bytes, answer_size),
                     "asking for CL_KERNEL_LOCAL_MEM_SIZE", error);
}

gboolean call_local_memory(const Call *call, guint64 *bytes, size_t *answer_size, GError **error) {
    return query_local_memory(call->device, call->kernel, bytes, answer_size, error);
}

gboolean kernel_local_memory(Device *device, const Build *build, const char *name, guint64 *bytes,
                             size_t *answer_size, GError **error) {
    cl_kernel kernel = create_kernel(build, name, error);
    if (!kernel)
        return FALSE;
    gboolean answered = query_local_memory(device, kernel, bytes, answer_size, error);
    clReleaseKernel(kernel);
    return answered;
}

void events_release(cl_event first, cl_event last) {
    if (first)
        clReleaseEvent(first);
    if (last && last != first)
        clReleaseEvent(last);
}

gboolean events_take_stamps(cl_event first, cl_event last, guint64 *start_ns, guint64 *end_ns) {
    *start_ns = *end_ns = 0;
    gboolean stamped =
        clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof *start_ns, start_ns, NULL) ==
            CL_SUCCESS &&
        clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof *end_ns, end_ns, NULL) == CL_SUCCESS;
    events_release(first, last);
    return stamped && *start_ns != 0 && *end_ns >= *start_ns && *end_ns != G_MAXUINT64;
}
