#include "worker/timing/sampler.h"

#include <math.h>

#include "protocol/beacon.h"
#include "support/clock.h"
#include "support/random.h"
#include "worker/opencl/lead_in.h"
#include "worker/opencl/utility_kernels.h"
#include "worker/timing/shared_buffers.h"

/* Where a step takes this long on average, the host's part in the device's time is not worth a second run. */
static const double LED_STEP_NS = 5e5;
/* A lead-in lasts twice what the host needs at best to enqueue the timed steps, and this much more. */
static const double LEAD_MARGIN_NS = 15e3;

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
    gboolean may_lead, is_led;
    LeadIn *lead_in;
    guint64 led_samples;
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
    sampler->may_lead = lead_in_suits(sampler->device);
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

static gboolean enqueue_step(Sampler *sampler, const Script *script, guint position, cl_event *event,
                             GError **error) {
    if (script->calls->pdata[position])
        return call_enqueue(script->calls->pdata[position], event, error);
    const Buffer *buffer = ((const Step *)script->plan->steps->pdata[position])->buffer;
    return memory_copy(sampler->device, script->supplies.buffers[buffer->position],
                       script->supplies.writes[position], buffer_size(buffer), error);
}

/* All that comes before the clock starts: restoring buffers, untimed steps, and eviction. */
static gboolean run_prologue(Sampler *sampler, const Script *script, GError **error) {
    const Supplies *supplies = &script->supplies;
    for (guint i = 0; i < script->plan->buffers->len; i++)
        if (supplies->pristine[i] &&
            !memory_copy(sampler->device, supplies->buffers[i], supplies->pristine[i],
                         buffer_size(script->plan->buffers->pdata[i]), error))
            return FALSE;
    for (guint i = 0; i < script->first_timed; i++)
        if (!enqueue_step(sampler, script, i, NULL, error))
            return FALSE;
    if (sampler->ballast && !evict_caches(sampler->device, sampler->ballast, error))
        return FALSE;
    return device_finish(sampler->device, error);
}

void sampler_lead(Sampler *sampler) {
    sampler->is_led = sampler->may_lead;
}

Timer sampler_timer(const Sampler *sampler) {
    Timer timer = stamp_watch_timer(&sampler->watch);
    timer.is_led = sampler->is_led;
    return timer;
}

/* The wall time of a script that is quick enough for a lead-in. */
static double led_limit_ns(const Script *script) {
    return LED_STEP_NS * (script->last_timed - script->first_timed + 1);
}

/* The limit stands in while the host's time is unknown, or is only that of a first launch. */
static gboolean enqueue_lead_in(Sampler *sampler, const Script *script, GError **error) {
    return lead_in_enqueue(sampler->lead_in,
                           fmin(2 * script->enqueue_ns + LEAD_MARGIN_NS, led_limit_ns(script)), error);
}

static gboolean run_once(Sampler *sampler, Script *script, gboolean led, Sample *sample, GError **error) {
    if (script->has_prologue && !run_prologue(sampler, script, error))
        return FALSE;
    cl_event first = NULL;
    cl_event last = NULL;
    gboolean ok = !led || enqueue_lead_in(sampler, script, error);
    gint64 start_ns = clock_now_ns();
    for (guint i = script->first_timed; ok && i <= script->last_timed; i++)
        ok = enqueue_step(sampler, script, i,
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

/* A lead-in is no part of the wall time, so each metric gets a run of its own. Their order is random, or
 * launches that are slow at a fixed period could always fall to one of them. */
static gboolean take_led(Sampler *sampler, Script *script, Sample *sample, GError **error) {
    if (!sampler->lead_in && !(sampler->lead_in = lead_in_new(sampler->device, error)))
        return FALSE;
    guint64 first = random_at(0, sampler->led_samples++);
    for (guint i = 0; i < METRIC_COUNT; i++) {
        Metric metric = (Metric)((first + i) % METRIC_COUNT);
        Sample run;
        if (!run_once(sampler, script, metric == METRIC_DEVICE, &run, error))
            return FALSE;
        sample->ns[metric] = run.ns[metric];
    }
    return TRUE;
}

static gboolean take_one(Sampler *sampler, Script *script, Sample *sample, GError **error) {
    if (sampler->is_led)
        return take_led(sampler, script, sample, error);
    if (!run_once(sampler, script, FALSE, sample, error))
        return FALSE;
    if (sample->ns[METRIC_WALL] < led_limit_ns(script))
        sampler_lead(sampler);
    return TRUE;
}

static gboolean take(void *state, Side side, guint count, Sample *samples, GError **error) {
    Sampler *sampler = state;
    Script *script = &sampler->scripts[side];
    beacon()->side = side;
    beacon_renew(clock_now_ns(), script->plan->steps->len);
    gboolean ok = TRUE;
    for (guint i = 0; ok && i < count; i++)
        ok = take_one(sampler, script, &samples[i], error);
    beacon_end();
    return ok;
}

SampleSource sampler_source(Sampler *sampler) {
    beacon_begin(BEING_TIMED);
    beacon_end();
    return (SampleSource){take, clock_for_rig, sampler};
}
