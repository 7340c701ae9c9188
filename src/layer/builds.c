/* Times the program's OpenCL builds, and adds its side's options to them. */
#include "layer/layer.h"

#include <stdio.h>
#include <stdlib.h>

typedef void(CL_CALLBACK *Notify)(cl_program program, void *data);

/* Returns the joined options, which the caller frees, or NULL if the side adds none. */
static char *with_side_options(const char *options) {
    const char *extra = getenv(OPTIONS_VARIABLE);
    char *joined = NULL;
    return extra && asprintf(&joined, "%s %s", options ? options : "", extra) >= 0 ? joined : NULL;
}

static void record_build(int64_t start_ns) {
    uint64_t ns = (uint64_t)(record_now_ns() - start_ns);
    journal->builds++;
    journal->build_ns += ns;
    if (journal->first_launch_ns == 0)
        journal->build_before_launch_ns += ns;
}

static cl_int CL_API_CALL on_build(cl_program program, cl_uint count, const cl_device_id *devices,
                                   const char *options, Notify notify, void *data) {
    char *joined = with_side_options(options);
    int64_t start_ns = record_now_ns();
    cl_int status =
        real_calls(program)->clBuildProgram(program, count, devices, joined ? joined : options, notify, data);
    record_build(start_ns);
    free(joined);
    return status;
}

static cl_int CL_API_CALL on_compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                     const char *options, cl_uint header_count, const cl_program *headers,
                                     const char **header_names, Notify notify, void *data) {
    char *joined = with_side_options(options);
    int64_t start_ns = record_now_ns();
    cl_int status = real_calls(program)->clCompileProgram(program, count, devices, joined ? joined : options,
                                                          header_count, headers, header_names, notify, data);
    record_build(start_ns);
    free(joined);
    return status;
}

static cl_program CL_API_CALL on_link(cl_context context, cl_uint count, const cl_device_id *devices,
                                      const char *options, cl_uint part_count, const cl_program *parts,
                                      Notify notify, void *data, cl_int *status) {
    int64_t start_ns = record_now_ns();
    cl_program program = real_calls(context)->clLinkProgram(context, count, devices, options, part_count,
                                                            parts, notify, data, status);
    record_build(start_ns);
    return program;
}

void builds_hook(cl_icd_dispatch *table) {
    table->clBuildProgram = on_build;
    table->clCompileProgram = on_compile;
    table->clLinkProgram = on_link;
}
