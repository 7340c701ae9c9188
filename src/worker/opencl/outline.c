#include "worker/opencl/outline.h"

#include <stdlib.h>
#include <string.h>

#include "worker/opencl/signature.h"

static json_t *own_name(const char *name) {
    return json_from_text(name + (g_str_has_prefix(name, POCL_RENAMING) ? strlen(POCL_RENAMING) : 0));
}

static json_t *layout(ElementType type, size_t lanes) {
    size_t size = (lanes == 3 ? 4 : lanes) * ELEMENTS[type].size;
    return json_pack("{s:i, s:I, s:I}", "type", type, "lanes", (json_int_t)lanes, "size", (json_int_t)size);
}

static json_t *layout_of(Device *device, const Build *build, const char *type_name) {
    if (g_str_equal(type_name, "void"))
        return layout(ELEMENT_FLOAT32, 1);
    Parameter whole = signature_of_type(device, build, type_name);
    if (whole.kind == PARAMETER_SCALAR)
        return layout(whole.type, 1);
    /* Of the aggregates, only a built-in vector comes with no size. */
    size_t stem = strcspn(type_name, "12348");
    g_autofree char *lane_name =
        whole.size ? g_strdup_printf("__typeof__(((%s *)0)->s0)", type_name) : g_strndup(type_name, stem);
    Parameter lane = signature_of_type(device, build, lane_name);
    if (lane.kind == PARAMETER_SCALAR)
        return layout(
            lane.type,
            MAX(whole.size ? whole.size / ELEMENTS[lane.type].size : strtoul(type_name + stem, NULL, 10), 1));
    return json_pack("{s:i, s:I, s:b}", "type", ELEMENT_UINT8, "size", (json_int_t)MAX(whole.size, 1),
                     "is_struct", TRUE);
}

static json_t *outline_parameter(Device *device, const Build *build, cl_kernel kernel, cl_uint index,
                                 const Parameter *parameter) {
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_address_qualifier space = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
    cl_kernel_arg_access_qualifier access = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    /* A pointer to arrays, as in `float (*rows)[3]`, points to their items. */
    g_autofree char *type_name =
        g_strstrip(g_strndup(parameter->type_name, strcspn(parameter->type_name, "*[(")));
    json_t *outline = json_pack("{s:o, s:o, s:i, s:b, s:b}", "name", own_name(parameter->name), "type_name",
                                json_from_text(type_name), "kind", parameter->kind, "is_const",
                                (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0, "is_constant",
                                space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
    if (parameter->kind <= PARAMETER_AGGREGATE)
        json_object_update_new(outline, layout_of(device, build, type_name));
    if (parameter->kind == PARAMETER_IMAGE)
        json_object_update_new(outline, json_pack("{s:i, s:b, s:b}", "image", parameter->image, "is_read",
                                                  access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY, "is_written",
                                                  access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                                                      access == CL_KERNEL_ARG_ACCESS_READ_WRITE));
    return outline;
}

static json_t *outline_kernel(Device *device, const Build *build, cl_kernel kernel) {
    char name[1024] = "";
    size_t group[3] = {0};
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group,
                             NULL);
    g_autoptr(GBytes) signature = signature_of(device, build, kernel, name);
    size_t size = 0;
    const Parameter *parameters = g_bytes_get_data(signature, &size);
    json_t *list = json_array();
    for (cl_uint i = 0; i < size / sizeof *parameters; i++)
        json_array_append_new(list, outline_parameter(device, build, kernel, i, &parameters[i]));
    return json_pack("{s:o, s:[I,I,I], s:o}", "name", own_name(name), "workgroup", (json_int_t)group[0],
                     (json_int_t)group[1], (json_int_t)group[2], "parameters", list);
}

json_t *outline_kernels(Device *device, const Build *build) {
    cl_uint count = 0;
    clCreateKernelsInProgram(build->handle, 0, NULL, &count);
    g_autofree cl_kernel *kernels = g_new0(cl_kernel, count);
    json_t *list = json_array();
    if (!count || clCreateKernelsInProgram(build->handle, count, kernels, NULL) != CL_SUCCESS)
        return list;
    for (cl_uint i = 0; i < count; i++) {
        json_array_append_new(list, outline_kernel(device, build, kernels[i]));
        clReleaseKernel(kernels[i]);
    }
    return list;
}
