#include "worker/opencl/compile.h"

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "support/error.h"
#include "worker/opencl/status.h"

enum { MAX_LOG_LENGTH = 16000 };

typedef struct _cl_program Handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handle, clReleaseProgram)

/* The digest is there for compiler caches that overlook an edit to an included file. */
char *compile_options(const Program *program, const char *added) {
    return g_strstrip(g_strdup_printf("%s -cl-kernel-arg-info -D CLGAUGE_DIGEST_%.16s %s", program->options,
                                      program->digest, added));
}

static char *log_of(Device *device, cl_program handle, const Program *program) {
    size_t size = 0;
    if (!handle || clGetProgramBuildInfo(handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
        return g_strdup("");
    g_autofree char *raw = g_malloc0(size + 1);
    clGetProgramBuildInfo(handle, device->id, CL_PROGRAM_BUILD_LOG, size, raw, NULL);
    g_autofree char *log = g_utf8_make_valid(g_strstrip(raw), -1);
    /* Compilers call the source by the name of a temporary file, by a number, or by none. */
    g_autoptr(GRegex) stand_in = g_regex_new(
        "(/[^\\s=]*/tempfile\\S*?\\.cl|<kernel>|<source>|\\binput\\.cl)(?=:\\d)|^\\d+(?=:\\d+:\\d+: )",
        G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *named = g_regex_replace_literal(stand_in, log, -1, 0, program->name, 0, NULL);
    return g_utf8_make_valid(named, (gssize)MIN(strlen(named), MAX_LOG_LENGTH));
}

/* Only the first error counts: later ones may follow from it, as when a variable is called `half`. NVIDIA's
 * compiler only warns of an unknown function, and fails later with no such word. */
static char *first_error(const char *log) {
    const char *start = strstr(log, "error:");
    while (start && start > log && start[-1] != '\n')
        start--;
    return start ? g_strndup(start, strcspn(start, "\n")) : g_strdup(log);
}

/* Returns the file and line of an error, or NULL. PoCL puts them after the word `error`, and others before.
 */
static char *place_of(const char *error) {
    g_autoptr(GRegex) pattern = g_regex_new("^(?:error: )?(.+?:\\d+):\\d+[: ](?!\\d)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(pattern, error, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static const char *missing_extension(const Device *device, const char *first) {
    static const struct {
        const char *extension, *alternative, *complaint;
    } NEEDS[] = {
        {"cl_khr_fp64", NULL, "cl_khr_fp64|(type|name|identifier) '(\\w+ )*double\\d*['[]"},
        {"cl_khr_fp16", NULL,
         "cl_khr_fp16|(type|name|identifier) '(\\w+ )*half\\d*['[]|(function|identifier) "
         "'(_cl_)?((convert|as)_half\\d*|(read|write)_imageh)'|half precision constant"},
        {"cl_khr_subgroups", "cl_intel_subgroups",
         "(function|identifier) '(_cl_)?(get_\\w*sub_group|sub_group_)\\w*'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(NEEDS); i++)
        if (!device_has_extension(device, NEEDS[i].extension) &&
            !(NEEDS[i].alternative && device_has_extension(device, NEEDS[i].alternative)) &&
            g_regex_match_simple(NEEDS[i].complaint, first, 0, 0))
            return NEEDS[i].extension;
    return NULL;
}

static gboolean explain_failure(Device *device, cl_program handle, const Program *program, cl_int status,
                                GError **error) {
    g_autofree char *log = log_of(device, handle, program);
    g_autofree char *first = first_error(log);
    g_autofree char *place = place_of(first);
    const char *extension = missing_extension(device, first);
    if (extension)
        return fail_as(error, ERROR_UNFIT, "the device lacks %s, which %s needs", extension,
                       place ? place : program->name);
    return fail_as(error, ERROR_BUILD, "%s does not compile%s%s (%s)%s%s", program->name,
                   *program->defines ? " with " : "", program->defines, status_name(status),
                   *log ? ":\n" : "", log);
}

typedef enum { GOAL_EXECUTABLE, GOAL_OBJECT } Goal;

static cl_int run_in_folder(Device *device, cl_program handle, const Program *program, const char *added,
                            Goal goal) {
    g_autofree char *options = compile_options(program, added);
    int previous = open(".", O_PATH | O_CLOEXEC);
    cl_int status = chdir(program->folder) != 0 ? CL_INVALID_BUILD_OPTIONS
                    : goal == GOAL_OBJECT
                        ? clCompileProgram(handle, 1, &device->id, options, 0, NULL, NULL, NULL, NULL)
                        : clBuildProgram(handle, 1, &device->id, options, NULL, NULL);
    if (previous >= 0) {
        g_warn_if_fail(fchdir(previous) == 0);
        close(previous);
    }
    return status;
}

static cl_program from_source(Device *device, const Program *program, const Variant *variant,
                              const char *added, Goal goal, GError **error) {
    g_autofree char *source =
        g_strconcat(variant->prelude ? variant->prelude : "", variant->prelude ? "\n#line 1\n" : "",
                    program->source, "\n", variant->appendix, NULL);
    /* Asked before the build too, or a compiler's cache could keep the new code under the old digest. */
    if (!program_is_current(program, error))
        return NULL;
    cl_int status = CL_SUCCESS;
    g_autoptr(Handle) handle =
        clCreateProgramWithSource(device->context, 1, (const char *[]){source}, NULL, &status);
    if (status == CL_SUCCESS)
        status = run_in_folder(device, handle, program, added, goal);
    return program_is_current(program, error) &&
                   (status == CL_SUCCESS || explain_failure(device, handle, program, status, error))
               ? g_steal_pointer(&handle)
               : NULL;
}

static cl_program link_objects(Device *device, const Program *program, const GPtrArray *objects,
                               GError **error) {
    /* PoCL describes no parameter unless the linker has this option, which the standard does not give it. */
    const char *runtime = json_get_text(device->description, "runtime");
    const char *options = runtime && strcasestr(runtime, "pocl") ? "-cl-kernel-arg-info" : "";
    cl_int status = CL_SUCCESS;
    g_autoptr(Handle) handle = clLinkProgram(device->context, 1, &device->id, options, objects->len,
                                             (const cl_program *)objects->pdata, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        return g_steal_pointer(&handle);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < program->linked->len; i++)
        g_string_append_printf(others, "%s%s", i ? ", " : "",
                               ((const Program *)program->linked->pdata[i])->name);
    g_autofree char *log = log_of(device, handle, program);
    (void)fail_as(error, ERROR_BUILD, "%s does not link with %s (%s):\n%s", program->name, others->str,
                  status_name(status),
                  *log ? log : "The runtime gives no log. Is a function defined nowhere, or twice?");
    return NULL;
}

static void release_object(gpointer object) {
    clReleaseProgram(object);
}

static cl_program from_linked(Device *device, const Program *program, const Variant *variant,
                              const char *added, GError **error) {
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func(release_object);
    for (guint i = 0; i <= program->linked->len; i++) {
        cl_program object =
            from_source(device, i ? program->linked->pdata[i - 1] : program,
                        i ? &(Variant){.prelude = variant->prelude} : variant, added, GOAL_OBJECT, error);
        if (!object)
            return NULL;
        g_ptr_array_add(objects, object);
    }
    return link_objects(device, program, objects, error);
}

/* The extension's function serves on every version of OpenCL, and with every loader. */
static cl_program from_module(Device *device, const Program *program, const char *added, GError **error) {
    cl_platform_id platform = NULL;
    clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    clCreateProgramWithILKHR_fn create =
        (clCreateProgramWithILKHR_fn)clGetExtensionFunctionAddressForPlatform(platform,
                                                                              "clCreateProgramWithILKHR");
    if (!create || !device_has_extension(device, "cl_khr_il_program")) {
        (void)fail_as(error, ERROR_UNFIT, "the device lacks cl_khr_il_program, so it takes no SPIR-V");
        return NULL;
    }
    size_t size = 0;
    const void *module = g_bytes_get_data(program->il, &size);
    cl_int status = CL_SUCCESS;
    g_autoptr(Handle) handle = create(device->context, module, size, &status);
    if (status == CL_SUCCESS)
        status = run_in_folder(device, handle, program, added, GOAL_EXECUTABLE);
    return status == CL_SUCCESS || explain_failure(device, handle, program, status, error)
               ? g_steal_pointer(&handle)
               : NULL;
}

cl_program compile_program(Device *device, const Program *program, const Variant *variant, const char *added,
                           GError **error) {
    if (program->linked)
        return from_linked(device, program, variant, added, error);
    if (program->source)
        return from_source(device, program, variant, added, GOAL_EXECUTABLE, error);
    if (!variant->prelude && !variant->appendix)
        return from_module(device, program, added, error);
    (void)fail_as(error, ERROR_BUILD, "%s is SPIR-V, and has no source to alter", program->name);
    return NULL;
}
