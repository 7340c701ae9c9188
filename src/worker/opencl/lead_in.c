#include "worker/opencl/lead_in.h"

#include <math.h>

#include "support/error.h"
#include "worker/opencl/call.h"
#include "worker/opencl/status.h"

enum { PACING_STEPS = 1 << 14, PACINGS = 2 };
/* No device is quicker, whatever its stamps say. */
static const double LEAST_STEP_NS = 1;
/* Far below what makes a display's watchdog reset the GPU. */
static const double LONGEST_NS = 5e7;

static const char SOURCE[] = "kernel void lead_in(global uint *sink, uint steps) {\n"
                             "    uint state = steps;\n"
                             "    for (uint i = 0; i < steps; i++)\n"
                             "        state = state * state + i;\n"
                             "    *sink = state;\n"
                             "}\n";
static const Program LEAD_IN = OWN_PROGRAM("clgauge's lead-in kernel", "lead_in", SOURCE);

struct LeadIn {
    Device *device;
    cl_kernel kernel;
    Memory *sink;
    double step_ns;
};

gboolean lead_in_suits(const Device *device) {
    return !device_is_cpu(device);
}

/* A failure loses its code, so that no case is blamed for it. */
static Build *build_lead_in(Device *device, GError **error) {
    g_autoptr(GError) failure = NULL;
    Build *build = build_program(device, &LEAD_IN, &(Variant){.from_stash = TRUE}, &failure);
    if (!build)
        return fail_null(error, "%s", failure->message);
    build_stash(build);
    return build;
}

gboolean lead_in_prepare(Device *device, GError **error) {
    return !lead_in_suits(device) || build_lead_in(device, error);
}

static gboolean enqueue(LeadIn *lead_in, cl_uint steps, cl_event *event, GError **error) {
    const size_t one = 1;
    clSetKernelArg(lead_in->kernel, 1, sizeof steps, &steps);
    return status_ok(
        clEnqueueNDRangeKernel(lead_in->device->queue, lead_in->kernel, 1, NULL, &one, &one, 0, NULL, event),
        LEAD_IN.name, error);
}

/* With no stamps there is no device time to protect, and lead-ins get no steps. */
static gboolean learn_pace(LeadIn *lead_in, GError **error) {
    double took_ns = INFINITY;
    for (guint i = 0; i < PACINGS; i++) {
        cl_event event = NULL;
        if (!enqueue(lead_in, PACING_STEPS, &event, error) || !device_finish(lead_in->device, error)) {
            events_release(event, NULL);
            return FALSE;
        }
        guint64 start_ns = 0;
        guint64 end_ns = 0;
        if (events_take_stamps(event, event, &start_ns, &end_ns))
            took_ns = fmin(took_ns, (double)(end_ns - start_ns));
    }
    lead_in->step_ns = fmax(took_ns / PACING_STEPS, LEAST_STEP_NS);
    return TRUE;
}

LeadIn *lead_in_new(Device *device, GError **error) {
    g_autoptr(LeadIn) lead_in = g_new0(LeadIn, 1);
    lead_in->device = device;
    const Build *build = build_lead_in(device, error);
    lead_in->sink = build ? memory_new(device, sizeof(cl_uint), error) : NULL;
    if (!lead_in->sink)
        return NULL;
    cl_int status = CL_SUCCESS;
    lead_in->kernel = clCreateKernel(build->handle, "lead_in", &status);
    if (status == CL_SUCCESS)
        status = clSetKernelArg(lead_in->kernel, 0, sizeof(cl_mem), (const void *)&lead_in->sink);
    return status_ok(status, LEAD_IN.name, error) && learn_pace(lead_in, error) ? g_steal_pointer(&lead_in)
                                                                                : NULL;
}

void lead_in_free(LeadIn *lead_in) {
    g_clear_pointer(&lead_in->kernel, clReleaseKernel);
    g_clear_pointer(&lead_in->sink, memory_free);
    g_free(lead_in);
}

gboolean lead_in_enqueue(LeadIn *lead_in, double ns, GError **error) {
    return enqueue(lead_in, (cl_uint)(fmin(ns, LONGEST_NS) / lead_in->step_ns), NULL, error);
}
