#include "worker/check/simulate.h"

#include <string.h>

#include "suite/contents.h"

static void free_resource(gpointer resource) {
    resource_free(resource);
}

static gboolean write_fill(const Resource *resource, Fill *fill, GError **error) {
    const void *contents = fill_contents(fill, error);
    return contents && resource_write(resource, contents, error);
}

static gboolean asks_for_version_3(const Plan *plan) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (strstr(((const Program *)plan->programs->pdata[i])->options, "-cl-std=CL3"))
            return TRUE;
    return FALSE;
}

/* The optimiser removes faulty loads, and emits instructions that Oclgrind does not know. Oclgrind 21.10
 * compiles nothing as OpenCL C 3.0, and runs 1.2 better than 2.0. */
static GPtrArray *prepare_calls(const Subject *subject, GError **error) {
    if (!asks_for_version_3(subject->plan))
        return subject_calls(subject, &(Variant){.options = "-cl-opt-disable"}, error);
    GPtrArray *calls = subject_calls(subject, &(Variant){.options = "-cl-opt-disable -cl-std=CL1.2"}, NULL);
    return calls ? calls
                 : subject_calls(subject, &(Variant){.options = "-cl-opt-disable -cl-std=CL2.0"}, error);
}

gboolean simulate_case(const Subject *subject, GError **error) {
    const Plan *plan = subject->plan;
    if (!subject_fits(subject, error))
        return FALSE;
    g_autoptr(GPtrArray) memories = g_ptr_array_new_with_free_func(free_resource);
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        Resource *memory = resource_new_plain(subject->device, buffer, error);
        g_ptr_array_add(memories, memory);
        if (!memory || (buffer->fill && !write_fill(memory, buffer->fill, error)))
            return FALSE;
    }
    g_autoptr(GPtrArray) calls = prepare_calls(subject, error);
    gboolean ok = calls != NULL;
    for (guint i = 0; ok && i < plan->steps->len; i++) {
        const Step *step = plan->steps->pdata[i];
        ok = step->launch ? call_bind(calls->pdata[i], (Resource *const *)memories->pdata, error) &&
                                subject_launch(subject, step, calls->pdata[i], &(double){0}, error)
                          : write_fill(memories->pdata[step->buffer->position], step->fill, error);
    }
    return ok;
}
