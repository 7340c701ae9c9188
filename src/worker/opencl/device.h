/* An open device: a context and one in-order queue with profiling on. */
#pragma once

#include <CL/cl.h>

#include "protocol/messages.h"

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    json_t *description;     /* see discover_describe() */
    GHashTable *builds;      /* what build_program() has made */
    const char *runtime_key; /* keeps apart what workers on different runtimes stash; borrowed */
} Device;

Device *device_open(cl_device_id id, const char *runtime_key, GError **error);
void device_close(Device *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Device, device_close)

gboolean device_is_cpu(const Device *device);
gboolean device_has_extension(const Device *device, const char *extension);
/* A number from the description; 0 where the runtime did not give it. */
size_t device_limit(const Device *device, const char *key);

/* Waits for all that was enqueued. */
gboolean device_finish(Device *device, GError **error);
