#include "units/job.h"

#include <math.h>

#include "measure/command.h"
#include "measure/kernels.h"
#include "measure/time_to_load.h"
#include "suite/pins.h"
#include "support/clock.h"
#include "units/provenance.h"

static const double KERNEL_THRESHOLD_PCT = 2;
static const double PROCESS_THRESHOLD_PCT = 5;
/* Sides in separate processes have several times the error, and get this many default budgets. */
static const double SPLIT_BUDGETS = 2;
/* For each row that times whole processes: its default budget, and its part of one that the user set. */
static const double PROCESS_SECONDS = 2.5;
static const double PROCESS_SHARE = 0.25;
/* The default budget for each command, and the part of the user's that they get together beside kernels. */
static const double COMMAND_SECONDS = 10;
static const double COMMANDS_SHARE = 0.5;

static double threshold_for(const Request *request, gboolean separate_processes) {
    if (!isnan(request->threshold_pct))
        return request->threshold_pct;
    return separate_processes ? PROCESS_THRESHOLD_PCT : KERNEL_THRESHOLD_PCT;
}

static gboolean time_loads(Run *run, const Request *request, const Selection *selection, GError **error) {
    const gboolean wanted[] = {selection->time_to_load, selection->time_to_load_cold};
    double share = selection->cases->len ? PROCESS_SHARE : 1.0 / (wanted[0] + wanted[1]);
    gboolean firm = !isnan(request->budget_s);
    for (gboolean cold = FALSE; cold <= TRUE; cold++) {
        ProcessJob job = {.run = run,
                          .threshold_pct = threshold_for(request, TRUE),
                          .budget = {firm ? share * request->budget_s : PROCESS_SECONDS, firm},
                          .stage = cold ? "loading cold" : "loading",
                          .progress = request->progress};
        if (wanted[cold] && !time_to_load_measure(&job, &selection->setup, selection->loadable, cold, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean time_rows(Run *run, const Request *request, const Selection *selection, GError **error) {
    gint64 start_ns = clock_now_ns();
    if (!time_loads(run, request, selection, error))
        return FALSE;
    gboolean split = setup_is_split(&selection->setup);
    Budget budget = {schedule_default_seconds(selection->cases->len) * (split ? SPLIT_BUDGETS : 1), FALSE};
    /* A load that takes longer than its share does not leave the kernels with nothing. */
    if (!isnan(request->budget_s))
        budget =
            (Budget){fmax(request->budget_s - clock_seconds_since(start_ns), request->budget_s / 2), TRUE};
    Crew crew = {.setup = &selection->setup, .same_suite = selection->same_suite, .evict = request->evict};
    return kernels_measure(run, selection->cases, &crew, threshold_for(request, split), budget,
                           request->progress, error);
}

/* Otherwise only commands were chosen, and clgauge needs no device of its own. */
static gboolean needs_workers(const Selection *selection) {
    return !selection->commands->len || selection->cases->len || selection->time_to_load ||
           selection->time_to_load_cold;
}

/* `left_s` is what remains of the user's budget, or NAN. */
static gboolean time_commands(Run *run, const CommandJob *job, double left_s, GError **error) {
    const GPtrArray *commands = job->selection->commands;
    gint64 start_ns = clock_now_ns();
    for (guint i = 0; i < commands->len; i++) {
        CommandCase *command = commands->pdata[i];
        Budget own = {(left_s - clock_seconds_since(start_ns)) / (commands->len - i), TRUE};
        ProcessJob timing = {.run = run,
                             .threshold_pct = threshold_for(job->request, TRUE),
                             .budget = isnan(left_s) ? (Budget){COMMAND_SECONDS, FALSE} : own,
                             .stage = "running programs",
                             .progress = job->request->progress};
        if (!command_measure(job, command, &timing, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean time_all(Run *run, const CommandJob *job, GError **error) {
    gint64 start_ns = clock_now_ns();
    Request for_cases = *job->request;
    for_cases.budget_s *= job->selection->commands->len ? 1 - COMMANDS_SHARE : 1;
    return (!needs_workers(job->selection) || time_rows(run, &for_cases, job->selection, error)) &&
           time_commands(run, job, job->request->budget_s - clock_seconds_since(start_ns), error);
}

/* Whether the suites are the same is judged by the files that describing their cases reads. If checking reads
 * more, that may be wrong, and so may every check in which one side stood for the other. */
static gboolean check_cases(CheckJob *job, Selection *selection, GError **error) {
    if (!cases_check(job, error))
        return FALSE;
    if (!job->same_suite || !job->read_late)
        return TRUE;
    job->same_suite = selection->same_suite = FALSE;
    for (guint i = 0; i < job->cases->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            g_clear_pointer(&((Case *)job->cases->pdata[i])->checks[side], check_free);
    return cases_check(job, error);
}

static void take_pair(Run *run, Check *checks[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (checks[side])
            g_ptr_array_add(run->checks, g_steal_pointer(&checks[side]));
}

static void take_checks(Run *run, const Selection *selection) {
    for (guint i = 0; i < selection->cases->len; i++)
        take_pair(run, ((Case *)selection->cases->pdata[i])->checks);
    for (guint i = 0; i < selection->commands->len; i++)
        take_pair(run, ((CommandCase *)selection->commands->pdata[i])->checks);
}

Run *measure_request(const Request *request, GError **error) {
    gint64 start_ns = clock_now_ns();
    g_autoptr(Scratch) stash = scratch_new(error);
    if (!stash)
        return NULL;
    pins_open(stash->path);
    g_autoptr(Selection) selection = selection_new(request, error);
    if (!selection)
        return NULL;
    selection->setup.stash = stash->path;
    g_autoptr(Run) run = provenance_start_run(request);
    run->table_rows = selection->table_rows;
    run->table_key = request->shards ? g_strdup(selection->table_key) : NULL;
    CheckJob job = {.setup = &selection->setup,
                    .cases = selection->cases,
                    .same_suite = selection->same_suite,
                    .deep = request->deep,
                    .will_time = request->kind != RUN_CHECK,
                    .progress = request->progress};
    CommandJob commands = {.request = request, .selection = selection};
    gboolean ok = (!needs_workers(selection) || check_cases(&job, selection, error)) &&
                  commands_check(&commands, run, error) &&
                  (!job.will_time || time_all(run, &commands, error));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (ok && request->sides[side].tree)
            provenance_fill(&run->sides[side], request, selection, side,
                            job.devices[side] ? job.devices[side] : commands.devices[side]);
        json_decref(job.devices[side]);
        json_decref(commands.devices[side]);
    }
    take_checks(run, selection);
    run->elapsed_s = clock_seconds_since(start_ns);
    return ok ? g_steal_pointer(&run) : NULL;
}
