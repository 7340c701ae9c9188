#include "worker/opencl/arguments.h"

#include "support/error.h"
#include "worker/opencl/declared.h"
#include "worker/opencl/status.h"

/* Every device aligns sub-buffers to its largest type at least. */
enum { LEAST_ALIGNMENT = sizeof(cl_long16) };

static gboolean is_image(const Argument *argument) {
    return argument->kind == ARGUMENT_BUFFER && argument->buffer->storage == STORAGE_IMAGE;
}

static const char *objection_to_scalar(const Parameter *parameter, const Argument *argument) {
    const ElementInfo *given = &ELEMENTS[argument->type];
    const ElementInfo *taken = &ELEMENTS[parameter->type];
    if (argument->kind == ARGUMENT_SCALAR &&
        (given->size != taken->size || given->is_float != taken->is_float))
        return "has another type than the scalar given; a bare number takes the right one";
    gboolean suits = argument->kind == ARGUMENT_NUMBER || argument->kind == ARGUMENT_SCALAR ||
                     (argument->kind == ARGUMENT_BYTES && !argument->layout);
    return suits ? NULL : "takes a number";
}

/* What the parameter takes, where the argument is something else; NULL where it suits. */
static const char *objection(const Parameter *parameter, const Argument *argument) {
    ArgumentKind kind = argument->kind;
    switch (parameter->kind) {
    case PARAMETER_POINTER:
        if (is_image(argument))
            return "takes a buffer, not an image";
        return kind == ARGUMENT_BUFFER || kind == ARGUMENT_NULL ? NULL : "takes a buffer";
    case PARAMETER_LOCAL:
        return kind == ARGUMENT_LOCAL ? NULL : "takes local_memory(bytes)";
    case PARAMETER_AGGREGATE:
        return kind == ARGUMENT_BYTES || kind == ARGUMENT_SCALAR
                   ? NULL
                   : "takes bytes(string), or a value of a Vector or Struct type";
    case PARAMETER_IMAGE:
        return is_image(argument)
                   ? NULL
                   : "takes an image: declare its buffer with a type such as Image2D(Float32, 4)";
    case PARAMETER_SAMPLER:
        return kind == ARGUMENT_SAMPLER ? NULL : "takes sampler { address = ..., filter = ... }";
    case PARAMETER_UNSUPPORTED:
        return "cannot be given: pipes, queues, and depth and multi-sample images, are not supported";
    case PARAMETER_UNKNOWN:
        return kind == ARGUMENT_NUMBER ? "takes a typed scalar, such as Int32(n): the runtime hides its type"
                                       : NULL;
    case PARAMETER_SCALAR:
        break;
    }
    return objection_to_scalar(parameter, argument);
}

static gboolean check_memory(const Call *call, const Parameter *parameter, const Argument *argument,
                             GError **error) {
    const Buffer *buffer = argument->buffer;
    if (parameter->kind == PARAMETER_IMAGE && parameter->image != buffer->image.kind)
        return fail_as(error, ERROR_LAUNCH, "takes an %s, and '%s' is an %s",
                       IMAGE_KINDS[parameter->image].name, buffer->name,
                       IMAGE_KINDS[buffer->image.kind].name);
    size_t origin = argument->slice.first * buffer->layout->size;
    size_t alignment = memory_alignment(call->device);
    if (buffer->storage != STORAGE_BUFFER || !argument->slice.count || origin % alignment == 0)
        return TRUE;
    return fail_as(error, origin % LEAST_ALIGNMENT ? ERROR_LAUNCH : ERROR_UNFIT,
                   "is a slice that starts at byte %zu of '%s', and the device needs an alignment of %zu "
                   "bytes; start it at a "
                   "multiple of that, or use SVM(type)",
                   origin, buffer->name, alignment);
}

static gboolean set_bytes(const Call *call, guint index, size_t size, const void *value, GError **error) {
    size_t taken = call_parameter(call, index)->size;
    if (taken && size != taken)
        return fail_as(error, ERROR_LAUNCH, "has %zu bytes with its padding, and %zu are given", taken, size);
    cl_int status = clSetKernelArg(call->kernel, index, size, value);
    return status == CL_SUCCESS ||
           fail_as(error, ERROR_LAUNCH, "does not take these %zu bytes (%s)", size, status_name(status));
}

static gboolean set_number(const Call *call, guint index, const Argument *argument, GError **error) {
    ElementType type = argument->kind == ARGUMENT_SCALAR ? argument->type : call_parameter(call, index)->type;
    guint64 scalar = 0;
    if (!element_store(type, &scalar, 0, argument->number))
        return fail_as(error, ERROR_LAUNCH, "cannot hold %.17g", argument->number.real);
    return set_bytes(call, index, ELEMENTS[type].size, &scalar, error);
}

static gboolean set_sampler(Call *call, guint index, Sampling sampling, GError **error) {
    static const cl_addressing_mode ADDRESSINGS[] = {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                     CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                     CL_ADDRESS_MIRRORED_REPEAT};
    if (call->has_sampler_bits) {
        cl_uint bits =
            (sampling.is_linear ? 0x20 : 0x10) | sampling.addressing << 1 | (sampling.is_normalized ? 1 : 0);
        return set_bytes(call, index, sizeof bits, &bits, error);
    }
    cl_int status = CL_SUCCESS;
    cl_sampler sampler = clCreateSampler(call->device->context, (cl_bool)sampling.is_normalized,
                                         ADDRESSINGS[sampling.addressing],
                                         sampling.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status);
    if (!status_ok(status, "making the sampler", error))
        return FALSE;
    g_ptr_array_add(call->samplers, sampler);
    return set_bytes(call, index, sizeof(cl_sampler), (const void *)&sampler, error);
}

static gboolean set_argument(Call *call, guint index, const Argument *argument, GError **error) {
    const char *problem = objection(call_parameter(call, index), argument);
    if (problem)
        return fail_as(error, ERROR_LAUNCH, "%s", problem);
    if (!declared_type_agrees(call, index, error))
        return FALSE;
    switch (argument->kind) {
    case ARGUMENT_BUFFER:
        return check_memory(call, call_parameter(call, index), argument, error);
    case ARGUMENT_NULL:
        return set_bytes(call, index, sizeof(cl_mem), NULL, error);
    case ARGUMENT_LOCAL:
        return set_bytes(call, index, argument->local_size, NULL, error);
    case ARGUMENT_BYTES:
        return set_bytes(call, index, g_bytes_get_size(argument->bytes),
                         g_bytes_get_data(argument->bytes, NULL), error);
    case ARGUMENT_SAMPLER:
        return set_sampler(call, index, argument->sampling, error);
    default:
        return set_number(call, index, argument, error);
    }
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

gboolean arguments_set(Call *call, GError **error) {
    if (!check_count(call, error))
        return FALSE;
    for (guint i = 0; i < call->launch->arguments->len; i++) {
        if (!set_argument(call, i, launch_argument(call->launch, i), error)) {
            call_name_argument(call, i, error);
            return FALSE;
        }
    }
    return TRUE;
}
