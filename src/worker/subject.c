#include "worker/subject.h"

#include <math.h>

#include "protocol/beacon.h"
#include "support/error.h"
#include "worker/opencl/svm_resource.h"

static void free_call(gpointer call) {
    call_free(call);
}

static void name_launch(const Subject *subject, const Step *step, GError **error) {
    if (error && g_error_matches(*error, CLGAUGE_ERROR, ERROR_LAUNCH)) {
        g_autofree char *launch = plan_name_launch(subject->plan, step);
        g_prefix_error(error, "%s: ", launch);
    }
}

static Call *prepare(const Subject *subject, const Step *step, const Variant *variant, GError **error) {
    const Program *program = step->launch->kernel.program;
    beacon_begin(ACTIVITY_OTHER, "building %s", program->name);
    Build *build = build_program(subject->device, program, variant, error);
    Call *call =
        build ? call_new(subject->device, build, step->launch, subject->wrapping != NULL, error) : NULL;
    if (call && subject->wrapping)
        svm_declare(subject->wrapping->log, call->kernel);
    beacon_end();
    name_launch(subject, step, error);
    return call;
}

GPtrArray *subject_calls(const Subject *subject, const Variant *variant, GError **error) {
    Variant whole = *variant;
    whole.side_options = subject->options;
    const Wrapping *wrapping = subject->wrapping;
    g_autofree char *prelude = wrapping ? g_strconcat(wrapping->prelude, variant->prelude, NULL) : NULL;
    g_autofree char *options =
        wrapping && wrapping->options ? g_strjoin(" ", wrapping->options, variant->options, NULL) : NULL;
    whole.prelude = prelude ? prelude : variant->prelude;
    whole.options = options ? options : variant->options;
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(free_call);
    for (guint i = 0; i < subject->plan->steps->len; i++) {
        const Step *step = subject->plan->steps->pdata[i];
        Call *call = step->launch ? prepare(subject, step, &whole, error) : NULL;
        if (step->launch && !call)
            return NULL;
        g_ptr_array_add(calls, call);
    }
    return g_steal_pointer(&calls);
}

gboolean subject_launch(const Subject *subject, const Step *step, Call *call, double *device_ns,
                        GError **error) {
    g_autofree char *launch = plan_name_launch(subject->plan, step);
    beacon_begin(ACTIVITY_LAUNCH, "running %s", launch);
    g_autoptr(GError) failure = NULL;
    cl_event event = NULL;
    gboolean enqueued = call_enqueue(call, &event, error);
    gboolean finished = enqueued && device_finish(subject->device, &failure);
    beacon_end();
    guint64 start_ns = 0;
    guint64 end_ns = 0;
    *device_ns +=
        event && events_take_stamps(event, event, &start_ns, &end_ns) ? (double)(end_ns - start_ns) : NAN;
    name_launch(subject, step, error);
    /* A GPU reports a wild access this way, and its context is lost. */
    if (enqueued && !finished)
        return fail_as(error, ERROR_CRASH, "%s did not finish: %s", launch, failure->message);
    return finished;
}

gboolean subject_fits(const Subject *subject, GError **error) {
    const Plan *plan = subject->plan;
    for (guint i = 0; i < plan->extensions->len; i++)
        if (!device_has_extension(subject->device, plan->extensions->pdata[i]))
            return fail_as(error, ERROR_UNFIT, "the device lacks %s",
                           (const char *)plan->extensions->pdata[i]);
    for (guint i = 0; i < plan->buffers->len; i++)
        if (layout_has_type(((const Buffer *)plan->buffers->pdata[i])->layout, ELEMENT_FLOAT64) &&
            !device_has_extension(subject->device, "cl_khr_fp64"))
            return fail_as(error, ERROR_UNFIT, "the device lacks cl_khr_fp64");
    return TRUE;
}
