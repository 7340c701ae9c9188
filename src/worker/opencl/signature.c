#include "worker/opencl/signature.h"

#include <string.h>

#include "suite/spirv.h"
#include "support/stash.h"
#include "worker/opencl/memory.h"

static gboolean find_builtin(const char *type_name, ElementType *type) {
    g_autofree char *name = g_str_has_prefix(type_name, "unsigned ")
                                ? g_strconcat("u", type_name + strlen("unsigned "), NULL)
                                : g_strdup(type_name);
    for (*type = 0; *type < ELEMENT_TYPE_COUNT; ++*type)
        if (g_str_equal(name, ELEMENTS[*type].cl_name))
            return TRUE;
    return FALSE;
}

static gboolean find_image(const char *type_name, ImageKind *kind) {
    for (*kind = 0; *kind < IMAGE_KIND_COUNT; ++*kind)
        if (g_str_equal(type_name, IMAGE_KINDS[*kind].cl_name))
            return TRUE;
    return FALSE;
}

gboolean signature_is_built_in(const char *type_name) {
    return g_regex_match_simple("^((u|unsigned )?(char|short|int|long)|half|float|double|void)\\d*$",
                                type_name, 0, 0);
}

gboolean signature_ask(Device *device, const Build *build, const char *type_name, const char *statements,
                       cl_int *traits, size_t count, GError **error) {
    g_autofree char *question = g_strdup_printf("typedef %s clgauge_type;\n"
                                                "kernel void clgauge_probe(global int *clgauge_traits) {\n"
                                                "    clgauge_traits[0] = sizeof(clgauge_type);\n%s}\n",
                                                type_name, statements);
    const Build *probe = build_program(
        device, build->program,
        &(Variant){.side_options = build->options, .options = "-w", .appendix = question}, error);
    g_autoptr(Memory) memory = probe ? memory_new(device, count * sizeof *traits, error) : NULL;
    return memory &&
           build_enqueue(device, probe,
                         (OwnLaunch){"clgauge_probe", sizeof(cl_mem), (const void *)&memory, 0, 1, 1},
                         error) &&
           memory_read(device, memory, 0, count * sizeof *traits, traits, error);
}

/* Runtimes give a typedef under its own name. The question does not compile for a struct or a vector. */
static gboolean find_typedef(Device *device, const Build *build, const char *type_name, ElementType *type) {
    cl_int traits[3] = {0};
    if (!signature_ask(device, build, type_name,
                       "    clgauge_traits[1] = (clgauge_type)0.5f != (clgauge_type)0;\n"
                       "    clgauge_traits[2] = (clgauge_type)-1 < (clgauge_type)0;\n",
                       traits, 3, NULL))
        return FALSE;
    for (*type = 0; *type < ELEMENT_TYPE_COUNT; ++*type) {
        const ElementInfo *info = &ELEMENTS[*type];
        if (info->size == (size_t)traits[0] && !info->is_float == !traits[1] &&
            (info->is_float || !info->is_signed == !traits[2]))
            return TRUE;
    }
    return FALSE;
}

static gboolean describe(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, char text[64]) {
    char whole[1024] = "";
    cl_int status = clGetKernelArgInfo(kernel, index, what, sizeof whole - 1, whole, NULL);
    g_strlcpy(text, whole, 64);
    return status == CL_SUCCESS;
}

static void describe_value(Device *device, const Build *build, Parameter *parameter) {
    const char *name = parameter->type_name;
    parameter->kind = PARAMETER_AGGREGATE;
    if (g_regex_match_simple("^(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)$", name, 0, 0))
        return;
    gboolean is_struct = g_str_has_prefix(name, "struct ") || g_str_has_prefix(name, "union ");
    cl_int traits[3] = {0};
    if (find_builtin(name, &parameter->type) ||
        (!is_struct && find_typedef(device, build, name, &parameter->type)))
        parameter->kind = PARAMETER_SCALAR;
    else if (signature_ask(device, build, name, "", traits, 1, NULL))
        parameter->size = (size_t)traits[0];
}

Parameter signature_of_type(Device *device, const Build *build, const char *type_name) {
    Parameter parameter = {0};
    g_strlcpy(parameter.type_name, type_name, sizeof parameter.type_name);
    describe_value(device, build, &parameter);
    return parameter;
}

/* A typedef may stand for an image too, which only its access qualifier gives away. */
static void describe_named_image(Device *device, const Build *build, cl_kernel_arg_access_qualifier access,
                                 Parameter *parameter) {
    const char *qualifier = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY   ? "write_only"
                            : access == CL_KERNEL_ARG_ACCESS_READ_WRITE ? "read_write"
                                                                        : "read_only";
    g_autoptr(GString) statement = g_string_new("    clgauge_traits[1] = ");
    for (ImageKind kind = 0; kind < IMAGE_KIND_COUNT; kind++)
        g_string_append_printf(statement,
                               "__builtin_types_compatible_p(%s, %s %s) ? %d : ", parameter->type_name,
                               qualifier, IMAGE_KINDS[kind].cl_name, kind);
    cl_int traits[2] = {0};
    gboolean is_image =
        signature_ask(device, build, "int", g_string_append(statement, "-1;\n")->str, traits, 2, NULL) &&
        traits[1] >= 0;
    parameter->kind = is_image ? PARAMETER_IMAGE : PARAMETER_UNSUPPORTED;
    parameter->image = (ImageKind)MAX(traits[1], 0);
}

static Parameter parameter_at(Device *device, const Build *build, cl_kernel kernel, cl_uint index) {
    Parameter parameter = {.kind = PARAMETER_UNKNOWN};
    cl_kernel_arg_address_qualifier space = 0;
    if (!describe(kernel, index, CL_KERNEL_ARG_NAME, parameter.name))
        g_snprintf(parameter.name, sizeof parameter.name, "#%u", index + 1);
    if (!describe(kernel, index, CL_KERNEL_ARG_TYPE_NAME, parameter.type_name) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL) !=
            CL_SUCCESS)
        return parameter;
    const char *name = parameter.type_name;
    if (find_image(name, &parameter.image))
        parameter.kind = PARAMETER_IMAGE;
    else if (g_str_equal(name, "sampler_t"))
        parameter.kind = PARAMETER_SAMPLER;
    else if (g_regex_match_simple("^(image[123]d\\w*|queue)_t$", name, 0, 0))
        parameter.kind = PARAMETER_UNSUPPORTED;
    else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        parameter.kind = PARAMETER_LOCAL;
    else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        parameter.kind = PARAMETER_POINTER;
    else
        describe_value(device, build, &parameter);
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    if (parameter.kind == PARAMETER_POINTER && access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(name, '*'))
        describe_named_image(device, build, access, &parameter);
    return parameter;
}

/* A runtime may know nothing of a SPIR-V kernel's parameter, or only the name of a typedef. */
static void complete_from_module(Parameter *parameter, SpirvParameter found) {
    if (found.form == SPIRV_OTHER || parameter->kind == PARAMETER_SCALAR)
        return;
    parameter->kind = found.form == SPIRV_SCALAR  ? PARAMETER_SCALAR
                      : found.form == SPIRV_LOCAL ? PARAMETER_LOCAL
                                                  : PARAMETER_POINTER;
    parameter->type = found.type;
    if (!*parameter->type_name)
        g_strlcpy(parameter->type_name, found.form == SPIRV_SCALAR ? ELEMENTS[found.type].cl_name : "void*",
                  sizeof parameter->type_name);
}

GBytes *signature_of(Device *device, const Build *build, cl_kernel kernel, const char *kernel_name) {
    /* Altered builds have the same signature, and a typedef costs a compilation. */
    g_autofree char *key = g_strjoin("\n", "signature", kernel_name, device->runtime_key,
                                     build->program->digest, build->options, NULL);
    GBytes *stashed = stash_get(key);
    if (stashed)
        return stashed;
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    Parameter *parameters = g_new0(Parameter, count);
    for (cl_uint i = 0; i < count; i++) {
        parameters[i] = parameter_at(device, build, kernel, i);
        if (build->program->il)
            complete_from_module(&parameters[i], spirv_parameter(build->program->il, kernel_name, i));
    }
    stash_put(key, parameters, count * sizeof *parameters);
    return g_bytes_new_take(parameters, count * sizeof *parameters);
}
