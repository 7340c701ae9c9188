/* A kernel that keeps one lane of a GPU busy while the host enqueues the launches that are to be timed.
 * An idle GPU stamps START, and runs each launch, as the commands trickle in, so short launches measure the
 * host. Behind a lead-in they run back to back. */
#pragma once

#include "worker/opencl/device.h"

typedef struct LeadIn LeadIn;

/* Not on a CPU, where it would take a core from the host. */
gboolean lead_in_suits(const Device *device);

/* Compiles and stashes the kernel where it suits, so that no round's time goes on that. */
gboolean lead_in_prepare(Device *device, GError **error);

/* Runs the kernel, to learn its pace at the device's present clock. */
LeadIn *lead_in_new(Device *device, GError **error);
void lead_in_free(LeadIn *lead_in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LeadIn, lead_in_free)

/* Enqueues work of about `ns`, or of 50 ms if that is less. */
gboolean lead_in_enqueue(LeadIn *lead_in, double ns, GError **error);
