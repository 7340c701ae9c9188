/* One side of one case inside a worker, and the calls that its launches become. */
#pragma once

#include "model/side.h"
#include "worker/opencl/call.h"

/* How every build of a subject wraps the image functions: see check/image_bounds.h. */
typedef struct {
    const char *prelude;
    const char *options; /* may be NULL */
    const Resource *log; /* which the kernels reach by its address */
} Wrapping;

typedef struct {
    Device *device;
    Side side;
    const Plan *plan;
    /* Whose fills and oracles to use: `plan`, or the other side's where the suites are the same, so that
     * their Lua runs once. */
    const Plan *values;
    const char *options;      /* extra build options, or NULL */
    const Wrapping *wrapping; /* or NULL */
} Subject;

static inline const Buffer *subject_values(const Subject *subject, const Buffer *buffer) {
    return subject->values->buffers->pdata[buffer->position];
}

/* A Call for each step of the plan, NULL for a write(). The variant's options come after the subject's own.
 * The caller owns the array. */
GPtrArray *subject_calls(const Subject *subject, const Variant *variant, GError **error);

/* Enqueues the call of a step and waits for it, under the timeout. An error names the launch. The
 * device's time for it is added to `*device_ns`, which becomes NAN where there is none. */
gboolean subject_launch(const Subject *subject, const Step *step, Call *call, double *device_ns,
                        GError **error);

/* ERROR_UNFIT where the device lacks an extension or a type that the plan needs. */
gboolean subject_fits(const Subject *subject, GError **error);
