#include "worker/opencl/build.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "support/error.h"
#include "support/stash.h"
#include "worker/opencl/status.h"

/* To make a binary PoCL compiles every kernel once more, which for a large library costs more than it saves.
 */
enum { MAX_STASHED_KERNELS = 12, MAX_LOG_LENGTH = 16000 };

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

static char *build_log(Device *device, cl_program handle, const Program *program) {
    size_t size = 0;
    clGetProgramBuildInfo(handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *raw = g_malloc0(size + 1);
    clGetProgramBuildInfo(handle, device->id, CL_PROGRAM_BUILD_LOG, size, raw, NULL);
    g_strstrip(raw);
    g_autofree char *log = g_utf8_make_valid(raw, (gssize)MIN(strlen(raw), MAX_LOG_LENGTH));
    /* Compilers call the source by the name of a temporary file, or by none. */
    g_autoptr(GRegex) stand_in =
        g_regex_new("(/\\S*/tempfile\\S*?\\.cl|<kernel>|<source>|input\\.cl)(?=:\\d)", 0, 0, NULL);
    return g_regex_replace_literal(stand_in, log, -1, 0, program->name, 0, NULL);
}

/* Only the first error counts: later ones may follow from it, as when a variable is called `half`. */
static const char *missing_extension(const Device *device, const char *log) {
    const char *start = strstr(log, "error:");
    g_autofree char *first = start ? g_strndup(start, strcspn(start, "\n")) : g_strdup("");
    static const struct {
        const char *extension, *complaint;
    } TYPES[] = {
        {"cl_khr_fp64", "cl_khr_fp64|(type|name|identifier) '(\\w+ )*double\\d*'"},
        {"cl_khr_fp16", "cl_khr_fp16|(type|name|identifier) '(\\w+ )*half\\d*'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (!device_has_extension(device, TYPES[i].extension) &&
            g_regex_match_simple(TYPES[i].complaint, first, 0, 0))
            return TYPES[i].extension;
    return NULL;
}

static gboolean explain_failure(Device *device, cl_program handle, const Program *program, cl_int status,
                                GError **error) {
    g_autofree char *log = handle ? build_log(device, handle, program) : g_strdup("");
    const char *extension = missing_extension(device, log);
    if (extension)
        return fail_as(error, ERROR_UNFIT, "the device lacks %s", extension);
    return fail_as(error, ERROR_BUILD, "%s does not compile%s%s (%s)%s%s", program->name,
                   *program->defines ? " with " : "", program->defines, status_name(status),
                   *log ? ":\n" : "", log);
}

static cl_int build_in_folder(Device *device, cl_program handle, const char *folder, const char *options) {
    int previous = open(".", O_PATH | O_CLOEXEC);
    cl_int status = chdir(folder) == 0 ? clBuildProgram(handle, 1, &device->id, options, NULL, NULL)
                                       : CL_INVALID_BUILD_OPTIONS;
    if (previous >= 0) {
        g_warn_if_fail(fchdir(previous) == 0);
        close(previous);
    }
    return status;
}

static cl_program from_source(Device *device, const Program *program, const Variant *variant,
                              const char *options, GError **error) {
    g_autofree char *source = g_strconcat(or_empty(variant->prelude), variant->prelude ? "\n#line 1\n" : "",
                                          program->source, "\n", variant->appendix, NULL);
    /* Asked before the build too, or a compiler's cache could keep the new code under the old digest. */
    if (!program_is_current(program, error))
        return NULL;
    const char *sources[] = {source};
    cl_int status = CL_SUCCESS;
    cl_program handle = clCreateProgramWithSource(device->context, 1, sources, NULL, &status);
    if (status == CL_SUCCESS)
        status = build_in_folder(device, handle, program->folder, options);
    if (program_is_current(program, error) &&
        (status == CL_SUCCESS || explain_failure(device, handle, program, status, error)))
        return handle;
    if (handle)
        clReleaseProgram(handle);
    return NULL;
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

static Build *build_new(Device *device, const Program *program, const Variant *variant, const char *extra,
                        const char *key) {
    Build *build = g_new0(Build, 1);
    build->key = g_strdup(key);
    build->options = g_strdup(or_empty(variant->side_options));
    /* The digest is there for compiler caches that overlook an edit to an included file. */
    g_autofree char *options = g_strdup_printf("%s -cl-kernel-arg-info -D CLGAUGE_DIGEST_%.16s %s",
                                               program->options, program->digest, extra);
    g_strstrip(options);
    build->handle = variant->from_stash ? from_stash(device, key, options) : NULL;
    build->is_stashed = build->handle != NULL;
    if (!build->handle)
        build->handle = from_source(device, program, variant, options, &build->error);
    return build;
}

Build *build_program(Device *device, const Program *program, const Variant *variant, GError **error) {
    g_autofree char *extra =
        g_strstrip(g_strjoin(" ", or_empty(variant->side_options), variant->options, NULL));
    g_autofree char *key = g_strjoin("\n", device->runtime_key, program->digest, extra,
                                     or_empty(variant->prelude), or_empty(variant->appendix), NULL);
    g_autofree char *name = g_strdup_printf("%u %s", variant->copy, key);
    Build *build = g_hash_table_lookup(device->builds, name);
    if (!build) {
        build = build_new(device, program, variant, extra, key);
        g_hash_table_insert(device->builds, g_steal_pointer(&name), build);
    }
    build->program = program;
    if (build->handle)
        return build;
    g_propagate_error(error, g_error_copy(build->error));
    return NULL;
}

void build_stash(Build *build) {
    if (build->is_stashed)
        return;
    build->is_stashed = TRUE;
    size_t kernels = 0;
    size_t size = 0;
    clGetProgramInfo(build->handle, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
    if (kernels > MAX_STASHED_KERNELS ||
        clGetProgramInfo(build->handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS ||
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
