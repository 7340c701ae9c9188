#include "units/checking/pool.h"

#include "units/checking/checker.h"
#include "units/simulation/choice.h"

enum { MAX_CHECKERS = 4 };

typedef struct {
    CheckJob *job;
    const GPtrArray *units;
    GMutex lock; /* over all below */
    GCond all_tried;
    guint opening, opened; /* checkers that have yet to try the device, and those that got it */
    gboolean *claimed;
    guint done;
    GError *error;
} Shared;

typedef struct {
    Shared *shared;
    Checker checker;
    guint next; /* neighbours share programs, so each checker keeps to its own stretch while it can */
    gboolean is_open;
    GThread *thread;
} Runner;

static Unit *claim(Runner *runner, gboolean finished_one) {
    Shared *shared = runner->shared;
    const GPtrArray *cases = shared->units;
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

/* A GPU in exclusive-process mode takes one context at a time, so a checker that is refused retires, and only
 * the last refusal of all is an error. None checks before all have tried, or a late one could take the device
 * while another replaces its worker. */
static gboolean open_with_others(Runner *runner, GError **error) {
    Shared *shared = runner->shared;
    runner->is_open = workers_restart(&runner->checker.workers, SIDE_BASE, runner->checker.devices, error);
    if (!runner->is_open)
        workers_stop(&runner->checker.workers);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared->lock);
    shared->opened += runner->is_open != FALSE;
    if (--shared->opening || shared->opened)
        g_clear_error(error);
    g_cond_broadcast(&shared->all_tried);
    while (shared->opening)
        g_cond_wait(&shared->all_tried, &shared->lock);
    return runner->is_open;
}

static gpointer run_checker(gpointer data) {
    Runner *runner = data;
    g_autoptr(GError) error = NULL;
    Unit *unit = open_with_others(runner, &error) ? claim(runner, FALSE) : NULL;
    while (unit && checker_check(&runner->checker, unit, &error))
        unit = claim(runner, TRUE);
    checker_stop(&runner->checker);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&runner->shared->lock);
    if (!runner->shared->error)
        runner->shared->error = g_steal_pointer(&error);
    return NULL;
}

static gboolean check_all(CheckJob *job, const GPtrArray *units, GError **error) {
    guint count = units->len;
    g_autofree gboolean *claimed = g_new0(gboolean, count);
    guint checkers = CLAMP(MIN(count, g_get_num_processors()), 1, MAX_CHECKERS);
    Shared shared = {.job = job, .units = units, .opening = checkers, .claimed = claimed};
    g_mutex_init(&shared.lock);
    g_cond_init(&shared.all_tried);
    Runner runners[MAX_CHECKERS];
    for (guint i = 0; i < checkers; i++) {
        runners[i] = (Runner){
            .shared = &shared, .checker = {job, .workers.setup = job->setup}, .next = i * count / checkers};
        runners[i].checker.simulation =
            (SimulationWorkers){job->setup, NULL, &runners[i].checker.workers,
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        runners[i].thread = g_thread_new("check", run_checker, &runners[i]);
    }
    for (guint i = 0; i < checkers; i++) {
        g_thread_join(runners[i].thread);
        job->read_late |= runners[i].checker.read_late;
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (runners[i].is_open && job->devices && !job->devices[side])
                job->devices[side] = runners[i].checker.devices[side];
            else
                json_decref(runners[i].checker.devices[side]);
        }
    }
    g_cond_clear(&shared.all_tried);
    g_mutex_clear(&shared.lock);
    if (shared.error)
        g_propagate_error(error, shared.error);
    return shared.error == NULL;
}

gboolean pool_check(CheckJob *job, GError **error) {
    if (job->simulates)
        choose_first_simulations(job->units);
    if (!check_all(job, job->units, error))
        return FALSE;
    g_autoptr(GPtrArray) further =
        job->simulates && !job->deep ? choose_further_simulations(job->units) : NULL;
    return !further || !further->len || check_all(job, further, error);
}
