#include "worker/check/leftovers.h"

#include <string.h>

/* A time follows leftovers where it is below this share of the best poisoned run, so many times in a row. */
static const double SHORTCUT_SHARE = 0.85;
enum { SHORTCUT_RUNS = 5 };

/* A copy of each buffer without a fill, as the last run left it, by position; NULL for the others. */
static GPtrArray *copy_leftovers(const Inquiry *inquiry, gboolean with_outputs, GError **error) {
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < inquiry->plan->buffers->len; i++) {
        const Buffer *buffer = inquiry->plan->buffers->pdata[i];
        gboolean is_kept = buffer->role == ROLE_SCRATCH || (with_outputs && buffer->role == ROLE_OUTPUT);
        const void *contents = is_kept ? trial_read(inquiry->trial, buffer, error) : NULL;
        if (is_kept && !contents)
            return NULL;
        g_ptr_array_add(copies, contents ? buffer_copy(buffer, contents) : NULL);
    }
    return g_steal_pointer(&copies);
}

/* The first scratch buffer that the last run left otherwise than `earlier` has it. */
static const Buffer *find_changed_scratch(const Inquiry *inquiry, const GPtrArray *earlier) {
    for (guint i = 0; i < earlier->len; i++) {
        const Buffer *buffer = inquiry->plan->buffers->pdata[i];
        const void *now = buffer->role == ROLE_SCRATCH ? trial_read(inquiry->trial, buffer, NULL) : NULL;
        if (now && memcmp(now, earlier->pdata[i], buffer_size(buffer)) != 0)
            return buffer;
    }
    return NULL;
}

/* Outputs are poisoned meanwhile, so a launch that skips its work leaves that to be seen. */
static gboolean probe_results(const Inquiry *inquiry, const GPtrArray *left, GError **error) {
    g_autofree void **contents = g_new0(void *, left->len);
    const Buffer *last = NULL;
    for (guint i = 0; i < left->len; i++) {
        const Buffer *buffer = inquiry->plan->buffers->pdata[i];
        contents[i] = buffer->role == ROLE_SCRATCH ? left->pdata[i] : NULL;
        last = contents[i] ? buffer : last;
    }
    Deviation deviation;
    gboolean effect = FALSE;
    if (last &&
        !dependence_has_effect(inquiry, &(Conditions){.contents = contents}, &effect, &deviation, error))
        return FALSE;
    /* The culprit is the first buffer without whose leftovers all is well. */
    for (guint i = 0; effect && i < left->len; i++) {
        const Buffer *buffer = inquiry->plan->buffers->pdata[i];
        if (!contents[i])
            continue;
        void *kept = g_steal_pointer(&contents[i]);
        if (!trial_run(inquiry->trial, &(Conditions){.contents = contents}, error))
            return FALSE;
        if (buffer != last && snapshot_differs(inquiry->first, inquiry->trial, TOLERANCE_EXACT, NULL))
            continue;
        contents[i] = kept;
        if (!trial_run(inquiry->trial, &(Conditions){.contents = contents}, error))
            return FALSE;
        if (snapshot_differs(inquiry->first, inquiry->trial, TOLERANCE_EXACT, &deviation))
            blame_dependence(inquiry->check, inquiry->plan, &deviation, REASON_FOLLOWS_LEFTOVERS, buffer);
        break;
    }
    return TRUE;
}

static gboolean probe_work(const Inquiry *inquiry, const GPtrArray *left, double poisoned_ns,
                           GError **error) {
    Trial *trial = inquiry->trial;
    const Buffer *counting = NULL;
    for (guint run = 0; run < SHORTCUT_RUNS; run++) {
        if (!trial_run(trial, &(Conditions){.contents = left->pdata}, error))
            return FALSE;
        double kept_ns = trial_device_ns(trial);
        counting = run ? NULL : find_changed_scratch(inquiry, left);
        if (!counting && !(kept_ns < SHORTCUT_SHARE * poisoned_ns))
            return TRUE;
        if (!trial_run(trial, &(Conditions){0}, error))
            return FALSE;
        /* Atomics may leave other things each time, with no help from leftovers. */
        if (counting && !inquiry->may_vary && !find_changed_scratch(inquiry, left)) {
            check_note(inquiry->check, with_text(reason_new(REASON_KEEPS_STATE), "buffer", counting->name));
            return TRUE;
        }
        poisoned_ns = MIN(poisoned_ns, trial_device_ns(trial));
        if (!(kept_ns < SHORTCUT_SHARE * poisoned_ns))
            return TRUE;
    }
    check_note(inquiry->check, reason_new(REASON_TIME_FOLLOWS_LEFTOVERS));
    return TRUE;
}

static gboolean has_role(const Plan *plan, BufferRole role) {
    for (guint i = 0; i < plan->buffers->len; i++)
        if (((const Buffer *)plan->buffers->pdata[i])->role == role)
            return TRUE;
    return FALSE;
}

gboolean leftovers_probe(const Inquiry *inquiry, gboolean will_time, GError **error) {
    if (!has_role(inquiry->plan, ROLE_SCRATCH) && !(will_time && has_role(inquiry->plan, ROLE_OUTPUT)))
        return TRUE;
    /* The last run's leftovers will do for the results. A timed case needs a plain run to compare with. */
    if (will_time && !trial_run(inquiry->trial, &(Conditions){0}, error))
        return FALSE;
    double poisoned_ns = trial_device_ns(inquiry->trial);
    g_autoptr(GPtrArray) left = copy_leftovers(inquiry, will_time, error);
    return left && probe_results(inquiry, left, error) &&
           (!will_time || inquiry->check->faults->len || probe_work(inquiry, left, poisoned_ns, error));
}
