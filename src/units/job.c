#include "units/job.h"

#include "catalog/foreign_paths.h"
#include "catalog/same_work.h"
#include "suite/pins.h"
#include "support/clock.h"
#include "units/base_suite.h"
#include "units/checking/checker.h"
#include "units/provenance.h"

static const UnitMethods *const METHODS[UNIT_KIND_COUNT] = {
    [UNIT_KERNEL] = &KERNEL_METHODS, [UNIT_LOAD] = &LOAD_METHODS, [UNIT_PROGRAM] = &PROGRAM_METHODS};

static GPtrArray *chosen_of_kind(const Job *job, UnitKind kind) {
    GPtrArray *units = g_ptr_array_new();
    for (guint i = 0; i < job->catalog->chosen->len; i++)
        if (((const Unit *)job->catalog->chosen->pdata[i])->kind == kind)
            g_ptr_array_add(units, job->catalog->chosen->pdata[i]);
    return units;
}

/* Where only programs are chosen, clgauge needs no device of its own. Else it is opened even for no case. */
static gboolean check_units(Job *job, GError **error) {
    g_autoptr(GPtrArray) programs = chosen_of_kind(job, UNIT_PROGRAM);
    gboolean needs_device = !programs->len || programs->len < job->catalog->chosen->len;
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        g_autoptr(GPtrArray) units = chosen_of_kind(job, kind);
        gboolean is_due = units->len || (kind == UNIT_KERNEL && needs_device);
        if (is_due && METHODS[kind]->check && !METHODS[kind]->check(job, units, error))
            return FALSE;
    }
    return TRUE;
}

/* The catalog has counted each unit as one row, and a program has more. A shard cannot know what the others
 * find, so there a unit's rows share that one's part of the false-alarm rate. */
static guint count_table_rows(const Catalog *catalog) {
    guint added = 0;
    guint most = 1;
    for (guint i = 0; i < catalog->chosen->len; i++) {
        guint rows = MAX(catalog_count_rows(catalog, catalog->chosen->pdata[i]), 1);
        added += rows - 1;
        most = MAX(most, rows);
    }
    return catalog->request->shard.count > 1 ? catalog->table_rows * most : catalog->table_rows + added;
}

/* A unit that the head lacks is removed, whatever kept the base from being timed. */
static void mark_added_and_removed(const Task *task) {
    const Unit *unit = task->subject;
    for (guint i = 0; task->schedule->rule.has_base && i < task->series->len; i++) {
        Series *series = task->series->pdata[i];
        if (!unit->versions[SIDE_HEAD].is_timed)
            series->obstacle = verdict_of_presence(TRUE, FALSE);
        else if (series->obstacle == VERDICT_NONE)
            series->obstacle = verdict_of_presence(series_has_samples(series, SIDE_BASE),
                                                   series_has_samples(series, SIDE_HEAD));
    }
}

/* The units are of one kind, and share their rounds and the budget. */
static gboolean time_together(Job *job, UnitKind kind, gpointer *units, guint count, Budget budget,
                              GError **error) {
    const UnitMethods *methods = METHODS[kind];
    const Request *request = job->request;
    gboolean shares_process = methods->start && !job->setup.is_split;
    double default_pct = shares_process ? KERNEL_THRESHOLD_PCT : PROCESS_THRESHOLD_PCT;
    g_auto(Schedule) schedule = {
        .rig = {methods->start, methods->visit, clock_for_rig, job},
        .rule = {isnan(request->threshold_pct) ? default_pct : request->threshold_pct, job->run->table_rows,
                 run_has_base(job->run), methods->start && job->setup.is_split},
        .metric = request->metric,
        .budget = budget,
        .seed = request->seed,
        .stage = methods->stage,
        .progress = request->progress};
    gboolean ok = TRUE;
    for (guint i = 0; ok && i < count; i++)
        if (unit_is_timed(units[i]))
            ok = methods->prepare(job, schedule_add(&schedule, units[i]), error);
    if (!schedule.tasks)
        return TRUE;
    ok = ok && schedule_run(&schedule, error);
    workers_stop(&job->workers);
    for (guint i = 0; i < schedule.tasks->len; i++) {
        methods->finish(job, schedule.tasks->pdata[i]);
        mark_added_and_removed(schedule.tasks->pdata[i]);
    }
    schedule_conclude(&schedule, job->run);
    return ok;
}

/* `seconds` is NAN where the user set no budget. */
static Budget budget_of(double seconds, double default_s) {
    return isnan(seconds) ? (Budget){default_s, FALSE} : (Budget){seconds, TRUE};
}

/* Loads come first, so that the kernels get what they leave. But a slow load does not leave them nothing. */
static gboolean time_units(Job *job, GError **error) {
    g_autoptr(GPtrArray) kernels = chosen_of_kind(job, UNIT_KERNEL);
    g_autoptr(GPtrArray) loads = chosen_of_kind(job, UNIT_LOAD);
    g_autoptr(GPtrArray) programs = chosen_of_kind(job, UNIT_PROGRAM);
    gint64 start_ns = clock_now_ns();
    double cases_s = job->budget_s * (programs->len ? SHARE_BESIDE_PROGRAMS : 1);
    for (guint i = 0; i < loads->len; i++)
        if (!time_together(job, UNIT_LOAD, &loads->pdata[i], 1,
                           budget_of(cases_s * (kernels->len ? LOAD_SHARE : 1.0 / loads->len), LOAD_SECONDS),
                           error))
            return FALSE;
    Budget budget =
        budget_of(fmax(cases_s - clock_seconds_since(start_ns), cases_s / 2),
                  (TABLE_SECONDS + ROW_SECONDS * kernels->len) * (job->setup.is_split ? SPLIT_BUDGETS : 1));
    gboolean ok = time_together(job, UNIT_KERNEL, kernels->pdata, kernels->len, budget, error);
    for (guint i = 0; ok && i < programs->len; i++) {
        double left_s = job->budget_s - clock_seconds_since(start_ns);
        ok = time_together(job, UNIT_PROGRAM, &programs->pdata[i], 1,
                           budget_of(left_s / (programs->len - i), PROGRAM_SECONDS), error);
    }
    return ok;
}

static Setup setup_for(const Catalog *catalog, const char *stash) {
    static const char *const NONE[] = {NULL};
    const Request *request = catalog->request;
    Setup setup = {.axes = request->axes,
                   .stash = stash,
                   .timeout_s = request->timeout_s,
                   .same_suite = catalog_has_one_suite(catalog),
                   .evict = request->evict};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const SideRequest *asked = &request->sides[side];
        g_autofree char *options = foreign_paths_redirect(request, side, asked->tree ? asked->options : NULL);
        setup.sides[side] = (SideSetup){catalog->sources[side], g_intern_string(options), asked->device,
                                        asked->environment ? asked->environment : NONE};
    }
    const SideSetup *sides = setup.sides;
    setup.is_split = sides[SIDE_BASE].source.root &&
                     (g_strcmp0(sides[SIDE_BASE].device, sides[SIDE_HEAD].device) != 0 ||
                      !g_strv_equal(sides[SIDE_BASE].environment, sides[SIDE_HEAD].environment));
    return setup;
}

static void take_checks(Run *run, const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (((Unit *)units->pdata[i])->checks[side])
                g_ptr_array_add(run->checks, g_steal_pointer(&((Unit *)units->pdata[i])->checks[side]));
}

static void leave_out_unchanged(GPtrArray *chosen, const Setup *setup) {
    guint kept = 0;
    for (guint i = 0; i < chosen->len; i++)
        if (!setup->same_suite || !unit_launches_alike(chosen->pdata[i], setup))
            chosen->pdata[kept++] = chosen->pdata[i];
    g_ptr_array_set_size(chosen, (gint)kept);
}

static Run *measure(const Request *request, const char *stash, GError **error);

/* A mistake that the head's files cause in the base's suite only means that the two no longer fit. */
static void run_base_suite(const Job *job, GHashTable *names, double budget_s) {
    Request request = *job->request;
    request.sides[SIDE_BASE].suite_tree = request.sides[SIDE_HEAD].suite_tree =
        catalog_suite_tree(job->catalog, SIDE_BASE);
    request.units = names;
    request.filters = NULL;
    request.shard = (Shard){0};
    request.changed_only = TRUE;
    request.least_table_rows = job->run->table_rows;
    request.budget_s = budget_s;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Run) second = measure(&request, job->setup.stash, &failure);
    base_suite_merge(job->run, names, second, failure);
}

static Run *measure(const Request *request, const char *stash, GError **error) {
    g_autoptr(Catalog) catalog = catalog_new(request, error);
    if (!catalog || !catalog_choose(catalog, error))
        return NULL;
    g_autoptr(Run) run = provenance_start_run(catalog);
    Job job = {request, catalog, setup_for(catalog, stash), run, .workers.setup = &job.setup};
    if (request->changed_only)
        leave_out_unchanged(catalog->chosen, &job.setup);
    gboolean ok = (request->changed_only && !catalog->chosen->len) || check_units(&job, error);
    run->table_rows = MAX(count_table_rows(catalog), request->least_table_rows);
    gboolean has_two_suites =
        ok && catalog->suites[SIDE_BASE] && !job.setup.same_suite &&
        catalog_suite_tree(catalog, SIDE_BASE) != catalog_suite_tree(catalog, SIDE_HEAD);
    g_autoptr(GHashTable) uncovered =
        has_two_suites ? base_suite_uncovered(catalog) : g_hash_table_new(NULL, NULL);
    double second_share =
        g_hash_table_size(uncovered) / fmax(g_hash_table_size(uncovered) + catalog->chosen->len, 1);
    job.budget_s = request->budget_s * (1 - second_share);
    ok = ok && (request->kind == RUN_CHECK || time_units(&job, error));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (request->sides[side].tree)
            provenance_fill(&run->sides[side], catalog, side, job.devices[side]);
        json_decref(job.devices[side]);
    }
    take_checks(run, catalog->chosen);
    if (ok && g_hash_table_size(uncovered))
        run_base_suite(&job, uncovered, request->budget_s * second_share);
    return ok ? g_steal_pointer(&run) : NULL;
}

Run *measure_request(const Request *request, GError **error) {
    gint64 start_ns = clock_now_ns();
    g_autoptr(Scratch) stash = scratch_new(error);
    if (!stash)
        return NULL;
    pins_open(stash->path);
    Run *run = measure(request, stash->path, error);
    if (run)
        run->elapsed_s = clock_seconds_since(start_ns);
    return run;
}
