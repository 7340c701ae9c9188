/* Decides when a sample's device time is taken behind a lead-in (see worker/opencl/lead_in.h). */
#pragma once

#include "schedule/sample.h"

typedef struct {
    gboolean may_lead; /* the device suits one */
    /* A quick sample sets this. A side in another process must follow, since a lead-in shortens the time. */
    gboolean is_led;
    guint64 led_samples;
} Leading;

/* Runs one side's steps once, behind a lead-in of about `lead_ns` unless that is 0. */
typedef gboolean StepRunner(void *state, double lead_ns, Sample *sample, GError **error);

/* Takes one sample of `steps` timed steps, which the host has enqueued in `enqueue_ns` at best. */
gboolean leading_take(Leading *leading, StepRunner *run, void *state, guint steps, double enqueue_ns,
                      Sample *sample, GError **error);
