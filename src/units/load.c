/* The rows time_to_load and time_to_load/cold: from a process's start until its programs are ready. Those are
 * the programs of the benchmarks that every side has and can build. */
#include "support/clock.h"
#include "units/checking/checker.h"
#include "units/checking/failure.h"
#include "units/first_launches.h"
#include "units/kind.h"

/* Where runtimes keep compiled programs: PoCL, NVIDIA, Intel's GPUs, Mesa, and those that follow XDG. */
static const char *const CACHE_VARIABLES[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                              "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"};

typedef struct {
    GPtrArray *benchmarks; /* Unit */
    char **launched;       /* the cases that a cold load also launches; else NULL */
    gboolean has_failed;   /* a whole process did */
} Load;

/* A setup whose workers have an empty cache of their own, so that the user's is left alone. */
typedef struct {
    Setup setup;
    Scratch *cache;
    char **environments[SIDE_COUNT];
} ColdSetup;

static gboolean cold_setup_init(ColdSetup *cold, GError **error) {
    cold->cache = scratch_new(error);
    for (Side side = 0; cold->cache && side < SIDE_COUNT; side++) {
        char **environment = g_strdupv((char **)cold->setup.sides[side].environment);
        for (size_t i = 0; i < G_N_ELEMENTS(CACHE_VARIABLES); i++)
            environment = g_environ_setenv(environment, CACHE_VARIABLES[i], cold->cache->path, TRUE);
        cold->setup.sides[side].environment = (const char *const *)(cold->environments[side] = environment);
    }
    return cold->cache != NULL;
}

static void cold_setup_clear(ColdSetup *cold) {
    g_clear_pointer(&cold->cache, scratch_free);
    g_strfreev(cold->environments[SIDE_BASE]);
    g_strfreev(cold->environments[SIDE_HEAD]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColdSetup, cold_setup_clear)

static char **cases_with_new_programs(const Load *load, Side side) {
    g_autoptr(GPtrArray) programs = g_ptr_array_new();
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < load->benchmarks->len; i++) {
        const Unit *unit = load->benchmarks->pdata[i];
        if (plan_gather_programs(unit->versions[side].plan, programs))
            g_strv_builder_add(names, unit->name);
    }
    return g_strv_builder_end(names);
}

static Check *fresh_check(Unit *unit, Side side) {
    g_clear_pointer(&unit->checks[side], check_free);
    return unit->checks[side] = check_new(unit->name, side);
}

/* Runs one process. Where it fails by the side's own fault, the task ends with that fault. */
static gboolean load_once(const Job *job, Task *task, Side side, Answer *answer, GError **error) {
    Load *load = task->state;
    /* With no stash, the worker builds from source. */
    g_auto(ColdSetup) own = {.setup = {.axes = job->setup.axes, .timeout_s = job->setup.timeout_s}};
    own.setup.sides[side] = job->setup.sides[side];
    if (load->launched && !cold_setup_init(&own, error))
        return FALSE;
    g_auto(GStrv) built = cases_with_new_programs(load, side);
    Question question = {ASK_LOAD, side,
                         .load = {(const char *const *)built, (const char *const *)load->launched}};
    gint64 start_ns = clock_now_ns();
    g_autoptr(Worker) worker = worker_start(&own.setup, side, error);
    g_autoptr(GError) failure = NULL;
    if (!worker || worker_ask(worker, &question, answer, &failure)) {
        answer->load.started_ns -= (double)start_ns;
        return worker != NULL;
    }
    load->has_failed = TRUE;
    task->sides[SIDE_BASE] = task->sides[SIDE_HEAD] = FALSE;
    return check_absorb(fresh_check(task->subject, side), failure, worker_beacon(worker), error);
}

static gboolean uses_any(const Plan *plan, char **digests) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (g_strv_contains((const char *const *)digests,
                            ((const Program *)plan->programs->pdata[i])->digest))
            return TRUE;
    return FALSE;
}

/* Warms the compiler's cache, and leaves out the benchmarks that do not build. */
static gboolean rehearse(const Job *job, Task *task, Side side, GError **error) {
    const Load *load = task->state;
    g_auto(Answer) answer = {0};
    if (!load_once(job, task, side, &answer, error))
        return FALSE;
    for (guint i = load->benchmarks->len; !load->has_failed && i-- > 0;)
        if (uses_any(((const Unit *)load->benchmarks->pdata[i])->versions[side].plan, answer.load.unbuilt))
            g_ptr_array_remove_index(load->benchmarks, i);
    if (answer.build_error)
        check_add_fault(fresh_check(task->subject, side), FAULT_BUILD, NULL,
                        reason_quoting(REASON_ERROR, answer.build_error));
    return TRUE;
}

static gboolean prepare(Job *job, Task *task, GError **error) {
    const Unit *unit = task->subject;
    Load *load = task->state = g_new0(Load, 1);
    load->benchmarks = catalog_common_benchmarks(job->catalog);
    for (Side side = 0; side < SIDE_COUNT && !load->has_failed; side++)
        if (unit->versions[side].exists && !rehearse(job, task, side, error))
            return FALSE;
    for (Side side = 0; side < SIDE_COUNT; side++)
        task->sides[side] = unit->versions[side].exists && load->benchmarks->len && !load->has_failed;
    Caveats *caveats = &task_series(task, unit->name, NULL)->caveats;
    caveats->is_unchanged = TRUE;
    for (guint i = 0; i < load->benchmarks->len; i++)
        caveats->is_unchanged &= unit_launches_alike(load->benchmarks->pdata[i], &job->setup);
    if (!task->sides[SIDE_HEAD] || !g_str_equal(unit->name, TIME_TO_LOAD_COLD))
        return TRUE;
    g_auto(ColdSetup) cold = {.setup = job->setup};
    return cold_setup_init(&cold, error) &&
           (load->launched = first_launches_choose(&cold.setup, load->benchmarks, error));
}

static gboolean time_side(void *job, Task *task, Side side, GError **error) {
    const char *row = ((const Unit *)task->subject)->name;
    g_auto(Answer) answer = {0};
    if (!load_once(job, task, side, &answer, error))
        return FALSE;
    if (!task->sides[side])
        return TRUE;
    double total_ns = answer.load.started_ns;
    task_add_time(task, row, "start", side, total_ns);
    for (guint i = 0; answer.load.phases[i]; i++) {
        double ns = g_array_index(answer.load.phases_ns, double, i);
        task_add_time(task, row, answer.load.phases[i], side, ns);
        total_ns += ns;
    }
    task_add_time(task, row, NULL, side, total_ns);
    return TRUE;
}

static gboolean visit(G_GNUC_UNUSED void *job, Task *task, const VisitOrder *order,
                      G_GNUC_UNUSED Timer *timer, GError **error) {
    return task_visit_processes(task, order, time_side, error);
}

static gboolean a_case_shows(const Catalog *catalog, const Check *failure) {
    for (guint i = 0; i < catalog->chosen->len; i++) {
        const Unit *unit = catalog->chosen->pdata[i];
        const Check *check = unit->kind == UNIT_KERNEL ? unit->checks[failure->side] : NULL;
        if (check && check_has_kind(check, ((const Fault *)failure->faults->pdata[0])->kind))
            return TRUE;
    }
    return FALSE;
}

/* The row keeps only those failures that no case's check shows, as when the filter took only this row. */
static void finish(Job *job, Task *task) {
    Unit *unit = task->subject;
    Load *load = task->state;
    gboolean has_fault = FALSE;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        has_fault |= check_is(unit->checks[side], STATUS_FAILED);
        if (!check_is(unit->checks[side], STATUS_FAILED) || a_case_shows(job->catalog, unit->checks[side]))
            g_clear_pointer(&unit->checks[side], check_free);
    }
    Series *series = task_series(task, unit->name, NULL);
    gboolean was_timed = task->sides[SIDE_HEAD];
    if (!was_timed)
        series->obstacle = has_fault ? VERDICT_FAILED : VERDICT_SKIPPED;
    if (has_fault || !was_timed)
        row_add_note(series->row, reason_new(was_timed   ? REASON_PARTLY_LOADED
                                             : has_fault ? REASON_NOT_LOADED
                                                         : REASON_NOTHING_TO_LOAD));
    g_ptr_array_unref(load->benchmarks);
    g_strfreev(load->launched);
    g_free(load);
}

const UnitMethods LOAD_METHODS = {"loading", NULL, prepare, NULL, visit, finish};
