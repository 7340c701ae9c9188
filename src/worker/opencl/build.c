#include "worker/opencl/build.h"

#include <string.h>

#include "support/error.h"
#include "support/stash.h"
#include "worker/opencl/compile.h"
#include "worker/opencl/status.h"

/* To make a binary PoCL compiles every kernel once more, which for a large library costs more than it saves.
 */
enum { MAX_STASHED_KERNELS = 12 };

static const char *or_empty(const char *text) {
    return text ? text : "";
}

void build_free(gpointer data) {
    Build *build = data;
    if (build->handle)
        clReleaseProgram(build->handle);
    g_clear_error(&build->error);
    g_free(build->key);
    g_free(build->options);
    g_free(build);
}

static cl_program from_stash(Device *device, const char *key, const char *options) {
    g_autoptr(GBytes) bytes = stash_get(key);
    if (!bytes)
        return NULL;
    size_t size = 0;
    const unsigned char *binary = g_bytes_get_data(bytes, &size);
    cl_program handle =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
    if (handle && clBuildProgram(handle, 1, &device->id, options, NULL, NULL) != CL_SUCCESS)
        g_clear_pointer(&handle, clReleaseProgram);
    return handle;
}

static char *extra_options(const Variant *variant) {
    return g_strstrip(g_strjoin(" ", or_empty(variant->side_options), variant->options, NULL));
}

static char *key_of(const Device *device, const Program *program, const Variant *variant) {
    g_autofree char *extra = extra_options(variant);
    return g_strjoin("\n", device->runtime_key, program->digest, extra, or_empty(variant->prelude),
                     or_empty(variant->appendix), NULL);
}

static char *name_of(const Device *device, const Program *program, const Variant *variant) {
    g_autofree char *key = key_of(device, program, variant);
    return g_strdup_printf("%u %s", variant->copy, key);
}

/* Lists the options for the language's version that are worth a try, the best first. Runtimes have different
 * defaults, so that is 1.2. But our choice must not cause a fault, so the runtime's own comes next. */
static const char *const *versions_for(const Device *device, const Program *program, const char *extra) {
    static const char *const GIVEN[] = {"", NULL};
    static const char *const OURS_FIRST[] = {"-cl-std=CL1.2", "", NULL};
    static const char *const THEIRS_FIRST[] = {"", "-cl-std=CL1.2", NULL};
    if (program->il || strstr(program->options, "-cl-std=") || strstr(extra, "-cl-std="))
        return GIVEN;
    /* These releases compile a call of this function as 1.2, and then abort at the launch. */
    return g_regex_match_simple("PoCL [4-6]\\.", or_empty(json_get_text(device->description, "runtime")), 0,
                                0) &&
                   program_mentions(program, "wait_group_events")
               ? THEIRS_FIRST
               : OURS_FIRST;
}

/* Of two logs the shorter is kept, since the other also has the errors of the wrong version. */
static void try_version(Device *device, const Variant *variant, const char *version, Build *build) {
    g_autofree char *extra = extra_options(variant);
    g_autofree char *added = g_strjoin(" ", version, extra, NULL);
    g_autofree char *options = compile_options(build->program, added);
    g_autoptr(GError) failure = NULL;
    build->version = version;
    build->handle = variant->from_stash ? from_stash(device, build->key, options) : NULL;
    build->is_stashed = build->handle != NULL;
    if (!build->handle)
        build->handle = compile_program(device, build->program, variant, added, &failure);
    if (!failure || !build->error || strlen(failure->message) < strlen(build->error->message)) {
        g_clear_error(&build->error);
        build->error = g_steal_pointer(&failure);
    }
}

static Build *build_new(Device *device, const Program *program, const Variant *variant) {
    Build *build = g_new(Build, 1);
    *build = (Build){.key = key_of(device, program, variant),
                     .program = program,
                     .options = g_strdup(or_empty(variant->side_options))};
    g_autofree char *extra = extra_options(variant);
    const char *const *versions = versions_for(device, program, extra);
    /* An altered build has the version of the plain one, or it might be another program. */
    g_autofree char *plain_name = name_of(device, program, &(Variant){.side_options = variant->side_options});
    const Build *plain = versions[1] ? g_hash_table_lookup(device->builds, plain_name) : NULL;
    gboolean is_decided = plain && plain->handle;
    try_version(device, variant, is_decided ? plain->version : versions[0], build);
    if (!is_decided && versions[1] && g_error_matches(build->error, CLGAUGE_ERROR, ERROR_BUILD))
        try_version(device, variant, versions[1], build);
    return build;
}

Build *build_program(Device *device, const Program *program, const Variant *variant, GError **error) {
    g_autofree char *name = name_of(device, program, variant);
    Build *build = g_hash_table_lookup(device->builds, name);
    if (!build) {
        build = build_new(device, program, variant);
        g_hash_table_insert(device->builds, g_steal_pointer(&name), build);
    }
    build->program = program;
    if (build->handle)
        return build;
    g_propagate_error(error, g_error_copy(build->error));
    return NULL;
}

void build_stash(Build *build) {
    size_t kernels = 0;
    clGetProgramInfo(build->handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    if (kernels <= MAX_STASHED_KERNELS)
        build_stash_any(build);
}

void build_stash_any(Build *build) {
    if (build->is_stashed)
        return;
    build->is_stashed = TRUE;
    size_t size = 0;
    if (clGetProgramInfo(build->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS ||
        !size)
        return;
    g_autofree unsigned char *binary = g_malloc(size);
    if (clGetProgramInfo(build->handle, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) ==
        CL_SUCCESS)
        stash_put(build->key, binary, size);
}

gboolean build_enqueue(Device *device, const Build *build, OwnLaunch launch, GError **error) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = build ? clCreateKernel(build->handle, launch.kernel, &status) : NULL;
    if (kernel) {
        clSetKernelArg(kernel, 0, launch.pointer_size, launch.pointer);
        clSetKernelArg(kernel, 1, sizeof launch.number, &launch.number);
        status = clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &launch.items, &launch.group, 0, NULL,
                                        NULL);
        clReleaseKernel(kernel);
    }
    return build && status_ok(status, launch.kernel, error);
}
