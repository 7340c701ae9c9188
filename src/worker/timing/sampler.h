/* Takes samples of one case on the device, inside a worker. */
#pragma once

#include "schedule/sample.h"
#include "schedule/timer.h"
#include "worker/subject.h"

typedef struct Sampler Sampler;

typedef struct {
    Subject subjects[SIDE_COUNT]; /* with no plan for a side that is not timed here; the plans are borrowed */
    Side first;                   /* the side whose programs are built, and whose buffers are made, first */
    gboolean same_suite;
    Memory *ballast; /* where set, the device's caches are evicted before each sample */
} SamplerSetup;

Sampler *sampler_new(const SamplerSetup *setup, GError **error);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* With `resets`, output and scratch buffers are poisoned before each sample. */
SampleSource sampler_source(Sampler *sampler, gboolean resets);
/* Adds a fault where the results of a sample that follows those taken so far are not those that were checked.
 */
gboolean sampler_check_results(Sampler *sampler, Side side, Check *check, GError **error);

/* From now on the device's time is taken behind a lead-in, where one suits. A quick sample starts that by
 * itself; a side in another process must follow, since a lead-in shortens the time. */
void sampler_lead(Sampler *sampler);

/* What the samples so far have shown of the timer. */
Timer sampler_timer(const Sampler *sampler);
