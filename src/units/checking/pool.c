#include "units/checking/pool.h"

#include "units/checking/checker.h"

enum { MAX_LANES = 4 };

typedef struct {
    CheckJob *job;
    GMutex lock; /* over all below */
    GCond all_tried;
    guint opening, opened; /* lanes that have yet to try the device, and those that got it */
    gboolean *claimed;
    guint done;
    GError *error;
} Shared;

typedef struct {
    Shared *shared;
    Lane lane;
    guint next; /* neighbours share programs, so each lane keeps to its own stretch while it can */
    gboolean is_open;
    GThread *thread;
} Runner;

gboolean case_is_unchanged(const Case *subject, const Setup *setup, gboolean same_suite) {
    const Plan *base = subject->plans[SIDE_BASE];
    const Plan *head = subject->plans[SIDE_HEAD];
    if (!base || !head || !same_suite || setup_is_split(setup) ||
        base->programs->len != head->programs->len ||
        g_strcmp0(setup->sides[SIDE_BASE].options, setup->sides[SIDE_HEAD].options) != 0)
        return FALSE;
    for (guint i = 0; i < base->programs->len; i++)
        if (!g_str_equal(((Program *)base->programs->pdata[i])->digest,
                         ((Program *)head->programs->pdata[i])->digest))
            return FALSE;
    return TRUE;
}

static Case *claim(Runner *runner, gboolean finished_one) {
    Shared *shared = runner->shared;
    const GPtrArray *cases = shared->job->cases;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    shared->done += finished_one != FALSE;
    progress_show(&shared->job->progress, "checking", (double)shared->done / MAX(cases->len, 1));
    for (guint tried = 0; !shared->error && tried < cases->len; tried++, runner->next++) {
        guint position = runner->next % cases->len;
        if (!shared->claimed[position]) {
            shared->claimed[position] = TRUE;
            return cases->pdata[position];
        }
    }
    return NULL;
}

/* A GPU in exclusive-process mode takes one context at a time, so a lane that is refused retires, and only
 * the last refusal of all is an error. None checks before all have tried, or a late one could take the device
 * while another replaces its worker. */
static gboolean open_with_others(Runner *runner, GError **error) {
    Shared *shared = runner->shared;
    runner->is_open = lane_open(&runner->lane, error);
    if (!runner->is_open)
        lane_close(&runner->lane);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    shared->opened += runner->is_open != FALSE;
    if (--shared->opening || shared->opened)
        g_clear_error(error);
    g_cond_broadcast(&shared->all_tried);
    while (shared->opening)
        g_cond_wait(&shared->all_tried, &shared->lock);
    return runner->is_open;
}

static gpointer run_lane(gpointer data) {
    Runner *runner = data;
    g_autoptr(GError) error = NULL;
    Case *subject = open_with_others(runner, &error) ? claim(runner, FALSE) : NULL;
    while (subject && lane_check(&runner->lane, subject, &error))
        subject = claim(runner, TRUE);
    lane_close(&runner->lane);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->shared->lock);
    if (!runner->shared->error)
        runner->shared->error = g_steal_pointer(&error);
    return NULL;
}

gboolean cases_check(CheckJob *job, GError **error) {
    guint count = job->cases->len;
    g_autofree gboolean *claimed = g_new0(gboolean, count);
    guint lanes = CLAMP(MIN(count, g_get_num_processors()), 1, MAX_LANES);
    Shared shared = {.job = job, .opening = lanes, .claimed = claimed};
    g_mutex_init(&shared.lock);
    g_cond_init(&shared.all_tried);
    Runner runners[MAX_LANES];
    for (guint i = 0; i < lanes; i++) {
        runners[i] = (Runner){.shared = &shared, .lane.job = job, .next = i * count / lanes};
        runners[i].thread = g_thread_new("check", run_lane, &runners[i]);
    }
    for (guint i = 0; i < lanes; i++) {
        g_thread_join(runners[i].thread);
        job->read_late |= runners[i].lane.read_late;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (runners[i].is_open && !job->devices[side])
                job->devices[side] = runners[i].lane.devices[side];
            else
                json_decref(runners[i].lane.devices[side]);
        }
    }
    g_cond_clear(&shared.all_tried);
    g_mutex_clear(&shared.lock);
    if (shared.error)
        g_propagate_error(error, shared.error);
    return shared.error == NULL;
}
