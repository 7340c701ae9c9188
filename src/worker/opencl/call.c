#include "worker/opencl/call.h"

#include "support/error.h"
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

/* What the parameter takes, where the argument is something else; NULL where it suits. */
static const char *objection(const Parameter *parameter, const Argument *argument) {
    ArgumentKind kind = argument->kind;
    switch (parameter->kind) {
    case PARAMETER_POINTER:
        return kind == ARGUMENT_BUFFER ? NULL : "takes a buffer";
    case PARAMETER_LOCAL:
        return kind == ARGUMENT_LOCAL ? NULL : "takes local_memory(bytes)";
    case PARAMETER_AGGREGATE:
        return kind == ARGUMENT_BYTES || kind == ARGUMENT_SCALAR ? NULL : "takes bytes(string)";
    case PARAMETER_UNSUPPORTED:
        return "cannot be given: images and samplers are not supported";
    case PARAMETER_UNKNOWN:
        return kind == ARGUMENT_NUMBER ? "takes a typed scalar, such as Int32(n): the runtime hides its type"
                                       : NULL;
    case PARAMETER_SCALAR:
        break;
    }
    if (kind == ARGUMENT_SCALAR && (ELEMENTS[argument->type].size != ELEMENTS[parameter->type].size ||
                                    ELEMENTS[argument->type].is_float != ELEMENTS[parameter->type].is_float))
        return "has another type than the scalar given; a bare number takes the right one";
    return kind == ARGUMENT_BUFFER || kind == ARGUMENT_LOCAL ? "takes a number" : NULL;
}

static gboolean set_value(Call *call, guint index, const Argument *argument, GError **error) {
    const Parameter *parameter = call_parameter(call, index);
    const char *problem = objection(parameter, argument);
    if (problem)
        return fail_as(error, ERROR_LAUNCH, "%s", problem);
    if (argument->kind == ARGUMENT_BUFFER)
        return TRUE;
    guint64 scalar = 0;
    const void *value = NULL;
    size_t size = argument->local_size;
    if (argument->kind == ARGUMENT_BYTES) {
        value = g_bytes_get_data(argument->bytes, &size);
    } else if (argument->kind != ARGUMENT_LOCAL) {
        ElementType type = argument->kind == ARGUMENT_SCALAR ? argument->type : parameter->type;
        if (!element_store(type, &scalar, 0, argument->number))
            return fail_as(error, ERROR_LAUNCH, "cannot hold %.17g", argument->number.real);
        value = &scalar;
        size = ELEMENTS[type].size;
    }
    if (parameter->size && size != parameter->size)
        return fail_as(error, ERROR_LAUNCH, "has %zu bytes with its padding, and %zu are given",
                       parameter->size, size);
    cl_int status = clSetKernelArg(call->kernel, index, size, value);
    return status == CL_SUCCESS ||
           fail_as(error, ERROR_LAUNCH, "does not take these %zu bytes (%s)", size, status_name(status));
}

static gboolean check_count(const Call *call, GError **error) {
    guint count = (guint)(g_bytes_get_size(call->signature) / sizeof(Parameter));
    if (count == call->launch->arguments->len)
        return TRUE;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s %s", i ? ", " : "", call_parameter(call, i)->type_name,
                               call_parameter(call, i)->name);
    return fail_as(error, ERROR_LAUNCH, "the kernel takes %u arguments (%s), and the launch gives %u", count,
                   list->str, call->launch->arguments->len);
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

Call *call_new(Device *device, Build *build, const Launch *launch, GError **error) {
    g_autoptr(Call) call = g_new0(Call, 1);
    *call = (Call){device, launch, build, create_kernel(build, launch->kernel.name, error), NULL};
    if (!call->kernel)
        return NULL;
    call->signature = signature_of(device, build, call->kernel, launch->kernel.name);
    if (!check_count(call, error))
        return NULL;
    for (guint i = 0; i < launch->arguments->len; i++) {
        if (!set_value(call, i, &g_array_index(launch->arguments, Argument, i), error)) {
            const Parameter *parameter = call_parameter(call, i);
            if (parameter->kind != PARAMETER_UNKNOWN)
                g_prefix_error(error, "(%s %s) ", parameter->type_name, parameter->name);
            g_prefix_error(error, "argument %u ", i + 1);
            return NULL;
        }
    }
    return check_local_memory(call, error) ? g_steal_pointer(&call) : NULL;
}

void call_free(Call *call) {
    if (!call)
        return;
    if (call->kernel)
        clReleaseKernel(call->kernel);
    g_clear_pointer(&call->signature, g_bytes_unref);
    g_free(call);
}

gboolean call_bind(Call *call, Memory *const *memories, GError **error) {
    for (guint i = 0; i < call->launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(call->launch->arguments, Argument, i);
        if (argument->kind == ARGUMENT_BUFFER &&
            !status_ok(clSetKernelArg(call->kernel, i, sizeof(cl_mem),
                                      (const void *)&memories[argument->buffer->position]),
                       "passing a buffer", error))
            return FALSE;
    }
    return TRUE;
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
    cl_int status =
        clEnqueueNDRangeKernel(call->device->queue, call->kernel, launch->dimensions, NULL, launch->global,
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
