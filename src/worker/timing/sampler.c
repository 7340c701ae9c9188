#include "worker/timing/sampler.h"

#include <math.h>

#include "protocol/beacon.h"
#include "schedule/lead.h"
#include "support/clock.h"
#include "worker/check/pattern.h"
#include "worker/check/snapshot.h"
#include "worker/opencl/lead_in.h"
#include "worker/opencl/utility_kernels.h"
#include "worker/timing/shared_buffers.h"

typedef struct {
    const Plan *plan;
    GPtrArray *calls;
    Supplies supplies;
    guint first_timed, last_timed; /* steps, both launches */
    gboolean has_prologue;
    double enqueue_ns; /* the least that the host has taken to enqueue the timed steps */
} Script;

struct Sampler {
    Device *device;
    SharedBuffers *shared;
    Memory *ballast;
    Script scripts[SIDE_COUNT];
    StampWatch watch;
    gboolean resets;
    Leading leading;
    LeadIn *lead_in;
    Script *running;
};

static gboolean script_init(Script *script, Sampler *sampler, const Subject *subject, Side first,
                            GError **error) {
    const Plan *plan = script->plan = subject->plan;
    script->enqueue_ns = INFINITY;
    beacon()->side = subject->side;
    script->calls =
        subject_calls(subject, &(Variant){.copy = subject->side != first, .from_stash = TRUE}, error);
    if (!script->calls || !shared_buffers_supply(sampler->shared, subject, &script->supplies, error))
        return FALSE;
    for (guint i = 0; i < plan->steps->len; i++) {
        Call *call = script->calls->pdata[i];
        if (call && !call_bind(call, script->supplies.buffers, error))
            return FALSE;
        script->first_timed += !((const Step *)plan->steps->pdata[i])->timed;
        script->last_timed = call ? i : script->last_timed;
    }
    script->has_prologue = script->first_timed > 0 || sampler->ballast;
    for (guint i = 0; i < plan->buffers->len; i++)
        script->has_prologue |= script->supplies.pristine[i] != NULL;
    return TRUE;
}

Sampler *sampler_new(const SamplerSetup *setup, GError **error) {
    g_autoptr(Sampler) sampler = g_new0(Sampler, 1);
    sampler->device = setup->subjects[SIDE_HEAD].device;
    sampler->shared = shared_buffers_new(sampler->device, setup->same_suite);
    sampler->ballast = setup->ballast;
    sampler->leading.may_lead = lead_in_suits(sampler->device);
    sampler->watch.stated_ns = (double)device_limit(sampler->device, "timer_resolution_ns");
    for (guint i = 0; i < SIDE_COUNT; i++) {
        const Subject *subject = &setup->subjects[(setup->first + i) % SIDE_COUNT];
        if (subject->plan &&
            !script_init(&sampler->scripts[subject->side], sampler, subject, setup->first, error))
            return NULL;
    }
    return g_steal_pointer(&sampler);
}

void sampler_free(Sampler *sampler) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&sampler->scripts[side].calls, g_ptr_array_unref);
        supplies_clear(&sampler->scripts[side].supplies);
    }
    g_clear_pointer(&sampler->lead_in, lead_in_free);
    shared_buffers_free(sampler->shared);
    g_free(sampler);
}

static gboolean enqueue_step(const Script *script, guint position, cl_event *event, GError **error) {
    if (script->calls->pdata[position])
        return call_enqueue(script->calls->pdata[position], event, error);
    const Buffer *buffer = ((const Step *)script->plan->steps->pdata[position])->buffer;
    return resource_copy(script->supplies.buffers[buffer->position], script->supplies.writes[position],
                         error);
}

/* All that comes before the clock starts: restoring buffers, untimed steps, and eviction. */
static gboolean run_prologue(Sampler *sampler, const Script *script, GError **error) {
    const Supplies *supplies = &script->supplies;
    for (guint i = 0; i < script->plan->buffers->len; i++) {
        const Buffer *buffer = script->plan->buffers->pdata[i];
        if (supplies->pristine[i] && !resource_copy(supplies->buffers[i], supplies->pristine[i], error))
            return FALSE;
        if (sampler->resets && !buffer->fill &&
            !resource_fill(supplies->buffers[i], &(guint64){pattern_poison(buffer, PALETTE_HIGH)},
                           pattern_size(buffer), error))
            return FALSE;
    }
    for (guint i = 0; i < script->first_timed; i++)
        if (!enqueue_step(script, i, NULL, error))
            return FALSE;
    if (sampler->ballast && !evict_caches(sampler->device, sampler->ballast, error))
        return FALSE;
    return device_finish(sampler->device, error);
}

void sampler_lead(Sampler *sampler) {
    sampler->leading.is_led = sampler->leading.may_lead;
}

Timer sampler_timer(const Sampler *sampler) {
    Timer timer = stamp_watch_timer(&sampler->watch);
    timer.is_led = sampler->leading.is_led;
    return timer;
}

static gboolean run_once(void *state, double lead_ns, Sample *sample, GError **error) {
    Sampler *sampler = state;
    Script *script = sampler->running;
    if (sampler->leading.is_led && !sampler->lead_in &&
        !(sampler->lead_in = lead_in_new(sampler->device, error)))
        return FALSE;
    if ((script->has_prologue || sampler->resets) && !run_prologue(sampler, script, error))
        return FALSE;
    cl_event first = NULL;
    cl_event last = NULL;
    gboolean ok = lead_ns == 0 || lead_in_enqueue(sampler->lead_in, lead_ns, error);
    gint64 start_ns = clock_now_ns();
    for (guint i = script->first_timed; ok && i <= script->last_timed; i++)
        ok = enqueue_step(script, i,
                          i == script->first_timed  ? &first
                          : i == script->last_timed ? &last
                                                    : NULL,
                          error);
    script->enqueue_ns = fmin(script->enqueue_ns, (double)(clock_now_ns() - start_ns));
    ok = ok && device_finish(sampler->device, error);
    gint64 end_ns = clock_now_ns();
    if (!ok) {
        events_release(first, last);
        return FALSE;
    }
    sample->ns[METRIC_WALL] = (double)(end_ns - start_ns);
    Stamps stamps = {.host_start_ns = start_ns, .host_end_ns = end_ns};
    gboolean stamped = events_take_stamps(first, last ? last : first, &stamps.start_ns, &stamps.end_ns);
    sample->ns[METRIC_DEVICE] = stamped ? stamp_watch_add(&sampler->watch, stamps) : NAN;
    beacon_renew(end_ns, script->plan->steps->len);
    return TRUE;
}

static gboolean take(void *state, Side side, guint count, Sample *samples, GError **error) {
    Sampler *sampler = state;
    Script *script = sampler->running = &sampler->scripts[side];
    beacon()->side = side;
    beacon_renew(clock_now_ns(), script->plan->steps->len);
    gboolean ok = TRUE;
    for (guint i = 0; ok && i < count; i++)
        ok = leading_take(&sampler->leading, run_once, sampler, script->last_timed - script->first_timed + 1,
                          script->enqueue_ns, &samples[i], error);
    beacon_end();
    return ok;
}

SampleSource sampler_source(Sampler *sampler, gboolean resets) {
    sampler->resets = resets;
    beacon_begin(ACTIVITY_TIMING, "being timed");
    beacon_end();
    return (SampleSource){take, clock_for_rig, sampler};
}

gboolean sampler_check_results(Sampler *sampler, Side side, Check *check, GError **error) {
    const Script *script = &sampler->scripts[side];
    g_autoptr(GBytes) kept = snapshot_find_hashes(script->plan, side);
    const guint64 *hashes = kept ? g_bytes_get_data(kept, NULL) : NULL;
    SampleSource source = sampler_source(sampler, sampler->resets);
    if (hashes && sampler->running != script && !source.take(sampler, side, 1, &(Sample){0}, error))
        return FALSE;
    for (guint i = 0; hashes && i < script->plan->buffers->len; i++) {
        const Buffer *buffer = script->plan->buffers->pdata[i];
        g_autofree void *found = hashes[i] ? g_malloc(buffer_size(buffer)) : NULL;
        if (found && !resource_read(script->supplies.buffers[i], found, error))
            return FALSE;
        if (found)
            layout_blank_padding(buffer->layout, found, buffer_size(buffer));
        if (found && snapshot_hash(buffer, found) != hashes[i])
            check_add_fault(check, FAULT_WRONG_VALUE, buffer->name,
                            with_text(reason_new(REASON_UNLIKE_CHECKED), "buffer", buffer->name));
    }
    return TRUE;
}
