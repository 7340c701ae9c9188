#include "worker/simulation/feeder.h"

#include "support/stash.h"
#include "worker/check/trial.h"

struct Feeder {
    Subject subject;
    Check *unheard; /* the case has been checked already */
    Trial *trial;
    guint next_step;
    gboolean *is_stale; /* by the buffer's position */
};

static char *key_for(const Plan *plan, const Buffer *buffer) {
    return g_strdup_printf("feed\n%s\n%u", plan->name, buffer->position);
}

Feeder *feeder_new(const Subject *subject, GError **error) {
    Feeder *feeder = g_new0(Feeder, 1);
    feeder->subject = *subject;
    feeder->unheard = check_new(subject->plan->name, subject->side);
    feeder->is_stale = g_new0(gboolean, subject->plan->buffers->len);
    feeder->trial = trial_new(&feeder->subject, feeder->unheard, error);
    if (!feeder->trial || !trial_start(feeder->trial, &(Conditions){0}, error))
        g_clear_pointer(&feeder, feeder_free);
    return feeder;
}

void feeder_free(Feeder *feeder) {
    g_clear_pointer(&feeder->trial, trial_free);
    check_free(feeder->unheard);
    g_free(feeder->is_stale);
    g_free(feeder);
}

gboolean feeder_advance(Feeder *feeder, guint position, GError **error) {
    const Plan *plan = feeder->subject.plan;
    for (; feeder->next_step < position; feeder->next_step++) {
        if (!trial_step(feeder->trial, feeder->next_step, error))
            return FALSE;
        for (guint i = 0; i < plan->buffers->len; i++) {
            const Buffer *buffer = plan->buffers->pdata[i];
            feeder->is_stale[i] |=
                buffer->role != ROLE_INPUT && step_takes(plan->steps->pdata[feeder->next_step], buffer);
        }
    }
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        g_autofree char *key = key_for(plan, buffer);
        stash_drop(key);
        if (!feeder->is_stale[i] || !step_takes(plan->steps->pdata[position], buffer))
            continue;
        const void *contents = trial_peek(feeder->trial, buffer, error);
        if (!contents || !stash_put_or_fail(key, contents, buffer_size(buffer), error))
            return FALSE;
        feeder->is_stale[i] = FALSE;
    }
    return TRUE;
}

GBytes *feeder_take(const Plan *plan, const Buffer *buffer) {
    g_autofree char *key = key_for(plan, buffer);
    GBytes *contents = stash_get(key);
    stash_drop(key);
    return contents;
}
