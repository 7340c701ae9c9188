/* A whole program under the layer. One run of it feeds the row of its process, its time_to_load, and a row
 * for each of its kernels. */
#include "units/process/runs.h"

static const char *const TRANSFER_NAMES[] = {"writes", "reads", "copies", "fills", "maps"};

/* One kernel's launches, over all runs. */
typedef struct {
    double fewest[SIDE_COUNT], most[SIDE_COUNT], all[SIDE_COUNT], runs[SIDE_COUNT], unfinished[SIDE_COUNT];
    guint64 dropped;
} Launches;

typedef struct {
    const Job *job;
    Task *task;
    GHashTable *launches; /* from a row's name */
    gboolean has_unnamed_kernels;
} Timing;

static gboolean has_failed(const Unit *unit) {
    return check_is(unit->checks[SIDE_BASE], STATUS_FAILED) ||
           check_is(unit->checks[SIDE_HEAD], STATUS_FAILED);
}

static gboolean prepare(Job *job, Task *task, G_GNUC_UNUSED GError **error) {
    const Unit *unit = task->subject;
    Timing timing = {job, task, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free), FALSE};
    task->state = g_memdup2(&timing, sizeof timing);
    for (Side side = 0; side < SIDE_COUNT; side++)
        task->sides[side] =
            unit->versions[side].exists && !has_failed(unit) && catalog_count_rows(job->catalog, unit);
    return TRUE;
}

static void add_time(const Timing *timing, Side side, const char *row, const char *phase, double ns) {
    if (!isnan(ns) && (!phase || ns > 0) &&
        filter_takes_row(timing->job->catalog->filter, timing->task->subject, row))
        task_add_time(timing->task, row, phase, side, fmax(ns, 1));
}

static void count_launches(const Timing *timing, const char *row, Side side, const Tally *tally) {
    Launches *launches = g_hash_table_lookup(timing->launches, row);
    if (!launches)
        g_hash_table_insert(timing->launches, (gpointer)row, launches = g_new0(Launches, 1));
    double count = (double)tally->enqueued;
    launches->fewest[side] = launches->runs[side]++ ? fmin(launches->fewest[side], count) : count;
    launches->most[side] = fmax(launches->most[side], count);
    launches->all[side] += count;
    launches->dropped += tally->dropped;
    launches->unfinished[side] += fmax(count - (double)(tally->timed + tally->dropped), 0);
}

static void add_load_times(const Timing *timing, Side side, const char *row, const Journal *journal) {
    gint64 ready_ns = journal->first_start_ns ? journal->first_start_ns : journal->first_launch_ns;
    if (!ready_ns)
        return;
    double build_ns = (double)journal->build_before_launch_ns;
    add_time(timing, side, row, NULL, (double)(ready_ns - journal->exec_ns));
    add_time(timing, side, row, "start", (double)(journal->opencl_ns - journal->exec_ns));
    add_time(timing, side, row, "set-up", (double)(journal->first_launch_ns - journal->opencl_ns) - build_ns);
    add_time(timing, side, row, "builds", build_ns);
    add_time(timing, side, row, "first launch", (double)(ready_ns - journal->first_launch_ns));
}

static void add_times(Timing *timing, Side side, const Trace *trace) {
    Unit *unit = timing->task->subject;
    const Journal *journal = &trace->journal;
    add_time(timing, side, unit->name, NULL, (double)(trace->end_ns - journal->exec_ns));
    add_load_times(timing, side, unit->rows->pdata[1], journal);
    double kernels_ns = fmax(tally_total_ns(&journal->other_kernels), 0);
    for (const JournalKernel *kernel = journal->kernels; kernel < journal->kernels + trace->kernel_count;
         kernel++) {
        const char *row = program_kernel_row(timing->job, unit, kernel);
        add_time(timing, side, row, NULL, tally_total_ns(&kernel->tally));
        count_launches(timing, row, side, &kernel->tally);
        kernels_ns += fmax(tally_total_ns(&kernel->tally), 0);
    }
    add_time(timing, side, unit->name, "builds", (double)journal->build_ns);
    add_time(timing, side, unit->name, "kernels", kernels_ns);
    for (Transfer kind = 0; kind < TRANSFER_COUNT; kind++)
        add_time(timing, side, unit->name, TRANSFER_NAMES[kind], tally_total_ns(&journal->transfers[kind]));
    timing->has_unnamed_kernels |= journal->other_kernels.enqueued > 0;
}

static gboolean time_side(void *job, Task *task, Side side, GError **error) {
    g_autofree Trace *trace = NULL;
    gboolean ok = program_run_once(job, task->subject, side, &trace, error);
    if (trace)
        add_times(task->state, side, trace);
    else
        task->sides[SIDE_BASE] = task->sides[SIDE_HEAD] = FALSE;
    return ok;
}

static gboolean visit(G_GNUC_UNUSED void *job, Task *task, const VisitOrder *order,
                      G_GNUC_UNUSED Timer *timer, GError **error) {
    return task_visit_processes(task, order, time_side, error);
}

static Reason *with_counts(Reason *note, const char *fewest, const char *most, const Launches *launches,
                           Side side) {
    with_number(note, fewest, launches->fewest[side] < launches->most[side] ? launches->fewest[side] : NAN);
    return with_number(note, most, launches->most[side]);
}

static void note_launches(Row *row, const Launches *launches) {
    Side shown = launches->runs[SIDE_HEAD] ? SIDE_HEAD : SIDE_BASE;
    gboolean has_changed =
        launches->runs[SIDE_BASE] && (launches->fewest[SIDE_BASE] != launches->fewest[shown] ||
                                      launches->most[SIDE_BASE] != launches->most[shown]);
    Reason *note = has_changed ? with_counts(reason_new(REASON_LAUNCHES_CHANGED), "base_fewest", "base",
                                             launches, SIDE_BASE)
                               : reason_new(REASON_LAUNCHES);
    row_add_note(row, with_counts(note, "head_fewest", "head", launches, shown));
    if (launches->unfinished[SIDE_BASE] || launches->unfinished[SIDE_HEAD])
        row_add_note(row, reason_new(REASON_NOT_AWAITED));
    for (Side side = 0; side < SIDE_COUNT; side++)
        row->launches[side] = launches->all[side] / fmax(launches->runs[side], 1);
    row->dropped = (guint)MIN(launches->dropped, G_MAXINT);
}

/* A side that launched the kernel and has no time for it does not lack it. And one that leaves more of its
 * launches unfinished has less time for them, but is no faster for that. */
static gboolean has_comparable_times(const Series *series, const Launches *launches) {
    double finished[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (launches->runs[side] && !series_has_samples(series, side))
            return FALSE;
        finished[side] = 1 - launches->unfinished[side] / launches->all[side];
    }
    return !(fabs(log(finished[SIDE_BASE] / finished[SIDE_HEAD])) >
             log1p(series->row->threshold_pct / 100) / 2);
}

static void finish_row(const Timing *timing, Series *series, guint position) {
    const Launches *launches = g_hash_table_lookup(timing->launches, series->row->name);
    const SideRequest *sides = timing->job->request->sides;
    if (launches)
        note_launches(series->row, launches);
    if (launches ? !has_comparable_times(series, launches) : !series->row->rounds->len)
        series->obstacle = VERDICT_SKIPPED;
    series->caveats = ((const Unit *)timing->task->subject)->caveats;
    if (launches && launches->runs[SIDE_BASE] && series->obstacle == VERDICT_SKIPPED)
        row_add_note(series->row, reason_new(REASON_TIMES_INCOMPLETE));
    if (!launches && !series->row->rounds->len)
        row_add_note(series->row, reason_new(position == 1 ? REASON_NO_LAUNCH : REASON_WARM_UP_ONLY));
    if (position == 0 && timing->has_unnamed_kernels)
        row_add_note(series->row, reason_new(REASON_TOO_MANY_KERNELS));
    if (position == 0 && (sides[SIDE_BASE].device || sides[SIDE_HEAD].device))
        row_add_note(series->row, reason_new(REASON_OWN_DEVICE));
}

static void finish(Job *job, Task *task) {
    const Unit *unit = task->subject;
    g_autofree Timing *timing = task->state;
    /* A filter for a kernel that never got to run yields the process's row. */
    if (has_failed(unit) && !catalog_count_rows(job->catalog, unit))
        task_series(task, unit->name, NULL)->obstacle = VERDICT_FAILED;
    for (guint i = 0; i < unit->rows->len; i++) {
        if (!filter_takes_row(job->catalog->filter, unit, unit->rows->pdata[i]))
            continue;
        Series *series = task_series(task, unit->rows->pdata[i], NULL);
        if (has_failed(unit))
            series->obstacle = VERDICT_FAILED;
        else
            finish_row(timing, series, i);
    }
    g_hash_table_unref(timing->launches);
}

const UnitMethods PROGRAM_METHODS = {"running programs", programs_check, prepare, NULL, visit, finish};
