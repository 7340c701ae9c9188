/* A plan's launch, ready to enqueue: its kernel object with the arguments set. */
#pragma once

#include "worker/opencl/resource.h"
#include "worker/opencl/signature.h"

typedef struct {
    Device *device;
    const Launch *launch;
    Build *build;
    cl_kernel kernel;
    GBytes *signature;
    gboolean has_sampler_bits; /* the build takes each sampler as the number that OpenCL C gives it */
    GPtrArray *samplers;       /* cl_sampler */
    GPtrArray *parts;          /* Resource: the slices that are bound */
} Call;

/* Sets every argument but the buffers. One that does not suit its parameter is ERROR_LAUNCH. */
Call *call_new(Device *device, Build *build, const Launch *launch, gboolean has_sampler_bits, GError **error);
void call_free(Call *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Call, call_free)

const Parameter *call_parameter(const Call *call, guint index);
/* Puts "argument 2 (float* x) " before the error's message. */
void call_name_argument(const Call *call, guint index, GError **error);

/* Sets the buffers and their slices; `resources` has one for each of the plan's buffers, by position. */
gboolean call_bind(Call *call, Resource *const *resources, GError **error);
/* Releases the slices, which keep their buffers alive. */
void call_unbind(Call *call);

/* A launch that is refused as too large for the device is ERROR_UNFIT. `event` may be NULL. */
gboolean call_enqueue(Call *call, cl_event *event, GError **error);

/* What the runtime says of the kernel's local memory, and how many bytes its answer has. */
gboolean call_local_memory(const Call *call, guint64 *bytes, size_t *answer_size, GError **error);
/* The same for a kernel with no arguments set. */
gboolean kernel_local_memory(Device *device, const Build *build, const char *name, guint64 *bytes,
                             size_t *answer_size, GError **error);

/* Reads the START of `first` and the END of `last`, which may be the same event, and releases both.
 * FALSE where a stamp is missing or zero, or they run backwards. */
gboolean events_take_stamps(cl_event first, cl_event last, guint64 *start_ns, guint64 *end_ns);
/* For events that will not be read. Either may be NULL. */
void events_release(cl_event first, cl_event last);
