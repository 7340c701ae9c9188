#include "worker/check/trial.h"

#include <string.h>
#include <time.h>

#include "suite/contents.h"
#include "support/clock.h"
#include "worker/check/alter.h"
#include "worker/check/apart.h"
#include "worker/check/guard.h"
#include "worker/opencl/padding.h"
#include "worker/opencl/utility_kernels.h"

typedef struct {
    Padded *padded;
    Arrangement arrangement; /* of the last run */
    const void *given;       /* what it was last filled with */
    const void *result;
    GBytes *padding; /* see padding_of_parameter(); NULL where it has none */
    Breach breach;
    const Step *breached_by;
    const Step *changed_by; /* of an input: the first launch after which it differed */
} Slot;

struct Trial {
    const Subject *subject;
    Check *check;
    Slot *slots;               /* by the buffer's position */
    Resource **resources;      /* the same */
    GPtrArray *calls[2][2][2]; /* by whether they are wrapped, unoptimised and reversed */
    guint runs;
    /* Of the last run: */
    const GPtrArray *running; /* one of `calls` */
    gboolean is_trusted, went_astray, parts_all;
    double seconds, device_ns;
};

static const Buffer *buffer_at(const Trial *trial, guint position) {
    return trial->subject->plan->buffers->pdata[position];
}

static guint buffer_count(const Trial *trial) {
    return trial->subject->plan->buffers->len;
}

static GPtrArray *calls_for(Trial *trial, const Conditions *conditions, GError **error) {
    GPtrArray **calls =
        &trial->calls[trial->subject->wrapping != NULL][conditions->unoptimised][conditions->reversed];
    if (!*calls)
        *calls = altered_calls(trial->subject, conditions->unoptimised, conditions->reversed, error);
    return *calls;
}

/* The first launch that takes a result of scalars as structs or as vectors of three says where its padding
 * is. */
static void find_padding(Trial *trial, const Call *call) {
    for (guint i = 0; call && i < call->launch->arguments->len; i++) {
        const Buffer *buffer = g_array_index(call->launch->arguments, Argument, i).buffer;
        Slot *slot = buffer && is_result(buffer) && buffer->layout->kind == LAYOUT_SCALAR &&
                             buffer->storage != STORAGE_IMAGE
                         ? &trial->slots[buffer->position]
                         : NULL;
        if (slot && !slot->padding && !g_bytes_get_size(slot->padding = padding_of_parameter(call, i)))
            g_clear_pointer(&slot->padding, g_bytes_unref);
    }
}

Trial *trial_new(const Subject *subject, Check *check, GError **error) {
    g_autoptr(Trial) trial = g_new0(Trial, 1);
    trial->subject = subject;
    trial->check = check;
    trial->slots = g_new0(Slot, buffer_count(trial));
    trial->resources = g_new0(Resource *, buffer_count(trial));
    if (!calls_for(trial, &(Conditions){0}, error))
        return NULL;
    for (guint i = 0; i < subject->plan->steps->len; i++)
        find_padding(trial, trial_calls(trial)->pdata[i]);
    for (guint i = 0; i < buffer_count(trial); i++) {
        trial->slots[i].padded = padded_new(subject->device, subject->plan, buffer_at(trial, i), error);
        if (!trial->slots[i].padded)
            return NULL;
    }
    return g_steal_pointer(&trial);
}

void trial_free(Trial *trial) {
    for (size_t i = 0; i < 8; i++)
        g_clear_pointer(&trial->calls[i / 4][i / 2 % 2][i % 2], g_ptr_array_unref);
    for (guint i = 0; i < buffer_count(trial); i++) {
        padded_free(trial->slots[i].padded);
        g_bytes_unref(trial->slots[i].padding);
    }
    g_free(trial->slots);
    g_free((void *)trial->resources);
    g_free(trial);
}

static gboolean arrange(Trial *trial, const Buffer *buffer, const Conditions *conditions, GError **error) {
    Slot *slot = &trial->slots[buffer->position];
    Fill *fill = subject_values(trial->subject, buffer)->fill;
    slot->given = fill ? fill_contents(fill, error) : NULL;
    if (fill && !slot->given)
        return FALSE;
    if (conditions->contents && conditions->contents[buffer->position])
        slot->given = conditions->contents[buffer->position];
    Palette poison = buffer == conditions->odd_poison ? conditions->odd_palette : conditions->palette;
    Palette canary = buffer == conditions->odd_canary ? conditions->odd_palette : conditions->palette;
    slot->arrangement =
        (Arrangement){conditions->tight_alignment, pattern_canary(buffer, canary), slot->given,
                      pattern_poison(buffer, poison), buffer == conditions->widened};
    trial->resources[buffer->position] = padded_arrange(slot->padded, &slot->arrangement, error);
    return trial->resources[buffer->position] != NULL;
}

/* Padding is read as zeros, so that no detector sees it. A buffer with expect() keeps its bytes, in case the
 * kernel casts the pointer, and has only whole elements left out. */
static void blank_padding(const Slot *slot, const Buffer *buffer) {
    size_t period = 0;
    const guint8 *used = slot->padding && !buffer->expect ? g_bytes_get_data(slot->padding, &period) : NULL;
    for (size_t at = 0; used && at < period; at++)
        for (size_t i = at; !used[at] && i < buffer_size(buffer); i += period)
            ((guint8 *)slot->result)[i] = 0;
}

void trial_leave_out_padding(const Trial *trial, const Buffer *buffer, guint8 **wanted) {
    GBytes *padding = trial->slots[buffer->position].padding;
    size_t size = buffer->layout->size;
    size_t period = 0;
    const guint8 *used = padding ? g_bytes_get_data(padding, &period) : NULL;
    if (used && !*wanted && buffer->count)
        *wanted = memset(g_malloc(buffer->count), 1, buffer->count);
    for (size_t i = 0; used && i < buffer->count; i++) {
        gboolean is_used = FALSE;
        for (size_t byte = i * size; byte < (i + 1) * size; byte++)
            is_used |= used[byte % period];
        (*wanted)[i] &= is_used != 0;
    }
}

static gboolean collect(Trial *trial, const Buffer *buffer, GError **error) {
    if (buffer->role == ROLE_SCRATCH && !buffer->expect && !buffer->verify)
        return TRUE;
    Slot *slot = &trial->slots[buffer->position];
    slot->result = padded_contents(slot->padded, error);
    if (slot->result)
        blank_padding(slot, buffer);
    if (!slot->result || buffer->role != ROLE_INPUT)
        return slot->result != NULL;
    Deviation deviation = {buffer, values_compare_bits(buffer, slot->result, slot->given), slot->result,
                           slot->given, slot->changed_by};
    trial->went_astray |= deviation.mismatch.count > 0;
    if (deviation.mismatch.count && trial->is_trusted)
        blame_modified_input(trial->check, trial->subject->plan, &deviation);
    return TRUE;
}

/* A write says more than a read, and a buffer that ends at its guard shows an earlier read than one that has
 * slack. Later launches of a run see the earlier ones' marks, and add nothing. */
static gboolean says_more(const Slot *slot, const Step *step, const Breach *breach) {
    const Breach *known = &slot->breach;
    if (!known->found || (breach->count && !known->count))
        return breach->found;
    if (!breach->found || step != slot->breached_by)
        return FALSE;
    return known->count ? breach->count > known->count : breach->index < known->index;
}

/* Inputs are judged at the end of a run. This only finds the launch to name, where there is a choice. */
static gboolean watch_input(Trial *trial, const Buffer *buffer, const Step *step, GError **error) {
    Slot *slot = &trial->slots[buffer->position];
    if (buffer->role != ROLE_INPUT || slot->changed_by || trial->runs > 1 ||
        trial->subject->plan->steps->len == 1)
        return TRUE;
    const void *contents = padded_contents(slot->padded, error);
    if (contents && memcmp(contents, slot->given, buffer_size(buffer)) != 0)
        slot->changed_by = step;
    return contents != NULL;
}

static void note_breach(Trial *trial, const Buffer *buffer, const Step *step, const Breach *breach) {
    Slot *slot = &trial->slots[buffer->position];
    trial->went_astray |= breach->found;
    if (trial->is_trusted && says_more(slot, step, breach)) {
        slot->breach = *breach;
        slot->breached_by = step;
    }
}

/* `aparts` has an Apart or NULL for each argument. */
static gboolean inspect(Trial *trial, const Step *step, const GPtrArray *aparts, GError **error) {
    for (guint i = 0; i < step->launch->arguments->len; i++) {
        const Argument *argument = &g_array_index(step->launch->arguments, Argument, i);
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        Breach breach;
        if (!(aparts->pdata[i]
                  ? apart_put_back(aparts->pdata[i], &breach, error)
                  : padded_inspect(trial->slots[argument->buffer->position].padded, &breach, error)) ||
            !watch_input(trial, argument->buffer, step, error))
            return FALSE;
        note_breach(trial, argument->buffer, step, &breach);
    }
    return TRUE;
}

static gboolean scrub_for(Trial *trial, const Step *step, const Call *call, GError **error) {
    Device *device = trial->subject->device;
    const Program *program = step->launch->kernel.program;
    if (!program_mentions_local_memory(program))
        return TRUE;
    guint64 bytes = 0;
    size_t answer_size = 0;
    if (call_local_memory(call, &bytes, &answer_size, NULL) && bytes == 0 &&
        runtime_counts_local_memory(device))
        return TRUE;
    return scrub_local_memory(device, error) && device_finish(device, error);
}

static void free_apart(gpointer apart) {
    apart_free(apart);
}

/* Passes copies in place of the launch's slices, and returns an Apart or NULL for each argument. */
static GPtrArray *set_slices_apart(const Trial *trial, const Call *call, GError **error) {
    const Plan *plan = trial->subject->plan;
    g_autoptr(GPtrArray) aparts = g_ptr_array_new_with_free_func(free_apart);
    g_ptr_array_set_size(aparts, (gint)call->launch->arguments->len);
    for (guint i = 0; i < aparts->len; i++) {
        const Argument *argument = launch_argument(call->launch, i);
        if (!argument->is_slice || (!trial->parts_all && slice_is_shared(plan, call->launch, i)))
            continue;
        guint position = argument->buffer->position;
        aparts->pdata[i] =
            apart_new(plan, argument, trial->resources[position], trial->slots[position].arrangement, error);
        if (!aparts->pdata[i] || !resource_pass(apart_resource(aparts->pdata[i]), call->kernel, i, error))
            return NULL;
    }
    return g_steal_pointer(&aparts);
}

static gboolean run_launch(Trial *trial, const Step *step, Call *call, GError **error) {
    g_autoptr(GPtrArray) aparts =
        call_bind(call, trial->resources, error) ? set_slices_apart(trial, call, error) : NULL;
    if (!aparts || !scrub_for(trial, step, call, error))
        return FALSE;
    gint64 start_ns = clock_now_ns();
    clock_t start_ticks = clock();
    guards_arm();
    gboolean ran = subject_launch(trial->subject, step, call, &trial->device_ns, error);
    guards_disarm();
    double seconds = clock_seconds_since(start_ns);
    /* Waiting for a busy machine does not make a case a slow one. */
    if (device_is_cpu(trial->subject->device))
        seconds = MIN(seconds, (double)(clock() - start_ticks) / CLOCKS_PER_SEC);
    trial->seconds += seconds;
    call_unbind(call);
    return ran && inspect(trial, step, aparts, error);
}

static gboolean run_write(Trial *trial, guint position, GError **error) {
    const Buffer *buffer = ((const Step *)trial->subject->plan->steps->pdata[position])->buffer;
    Slot *slot = &trial->slots[buffer->position];
    if (!collect(trial, buffer, error))
        return FALSE;
    slot->given = fill_contents(((const Step *)trial->subject->values->steps->pdata[position])->fill, error);
    /* A write may return before it has reached the buffer, which the host is about to use directly. */
    Device *device = trial->subject->device;
    return slot->given && resource_write(trial->resources[buffer->position], slot->given, error) &&
           device_finish(device, error);
}

gboolean trial_start(Trial *trial, const Conditions *conditions, GError **error) {
    const Plan *plan = trial->subject->plan;
    beacon()->stage = conditions->stage == STAGE_REVERSED ? STAGE_PROBE : conditions->stage;
    trial->running = calls_for(trial, conditions, error);
    gboolean ok = trial->running != NULL;
    beacon()->stage = conditions->stage;
    beacon()->is_tight = conditions->tight_alignment != 0;
    trial->runs++;
    trial->is_trusted = (!conditions->reversed || conditions->unoptimised) && !conditions->widened;
    trial->went_astray = FALSE;
    trial->parts_all = conditions->parts_all;
    trial->seconds = trial->device_ns = 0;
    for (guint i = 0; ok && i < plan->buffers->len; i++)
        ok = arrange(trial, buffer_at(trial, i), conditions, error);
    return ok;
}

gboolean trial_step(Trial *trial, guint position, GError **error) {
    Call *call = trial->running->pdata[position];
    return call ? run_launch(trial, trial->subject->plan->steps->pdata[position], call, error)
                : run_write(trial, position, error);
}

gboolean trial_finish(Trial *trial, GError **error) {
    for (guint i = 0; i < buffer_count(trial); i++)
        if (!collect(trial, buffer_at(trial, i), error))
            return FALSE;
    beacon()->stage = STAGE_PLAIN;
    beacon()->is_tight = FALSE;
    return TRUE;
}

gboolean trial_run(Trial *trial, const Conditions *conditions, GError **error) {
    gboolean ok = trial_start(trial, conditions, error);
    for (guint i = 0; ok && i < trial->subject->plan->steps->len; i++)
        ok = trial_step(trial, i, error);
    return ok && trial_finish(trial, error);
}

gboolean trial_ran_wrapped(const Trial *trial) {
    return trial->running && trial->running == trial->calls[TRUE][FALSE][FALSE];
}

const void *trial_result(const Trial *trial, const Buffer *buffer) {
    return trial->slots[buffer->position].result;
}

const void *trial_peek(Trial *trial, const Buffer *buffer, GError **error) {
    return padded_contents(trial->slots[buffer->position].padded, error);
}

const void *trial_read(Trial *trial, const Buffer *buffer, GError **error) {
    const Slot *slot = &trial->slots[buffer->position];
    return buffer->role == ROLE_SCRATCH ? trial_peek(trial, buffer, error) : slot->result;
}

double trial_device_ns(const Trial *trial) {
    return trial->device_ns;
}

const GPtrArray *trial_calls(const Trial *trial) {
    return trial->calls[FALSE][FALSE][FALSE];
}

gboolean trial_has_guards(const Trial *trial) {
    for (guint i = 0; i < buffer_count(trial); i++)
        if (padded_lacks_guard(trial->slots[i].padded))
            return FALSE;
    return padded_host_alignment(trial->subject->device) != 0;
}

double trial_seconds(const Trial *trial) {
    return trial->seconds;
}

gboolean trial_went_astray(const Trial *trial) {
    return trial->went_astray;
}

gboolean trial_saw_breach(const Trial *trial) {
    for (guint i = 0; i < buffer_count(trial); i++)
        if (trial->slots[i].breach.found)
            return TRUE;
    return FALSE;
}

void trial_blame_breaches(const Trial *trial) {
    for (guint i = 0; i < buffer_count(trial); i++) {
        const Slot *slot = &trial->slots[i];
        if (slot->breach.found)
            blame_breach(trial->check, trial->subject->plan, buffer_at(trial, i), slot->breached_by,
                         &slot->breach);
    }
}
