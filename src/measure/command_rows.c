/* From a program's traces to its rows, their phases and their notes. */
#include "measure/command.h"

#include <math.h>

#include "support/clock.h"
#include "support/error.h"

static const char *const TRANSFER_NAMES[] = {"writes", "reads", "copies", "fills", "maps"};

/* One kernel's launches, over all runs. */
typedef struct {
    guint64 fewest[SIDE_COUNT], most[SIDE_COUNT], all[SIDE_COUNT], runs[SIDE_COUNT];
    guint64 unfinished[SIDE_COUNT];
    guint64 dropped;
} Launches;

typedef struct {
    const CommandJob *job;
    CommandCase *command;
    GHashTable *launches; /* from a row's name */
    gboolean has_unnamed_kernels;
} Timing;

/* There is no second clock for these rows, so both metrics hold the same time. */
static void add_lap(const Timing *timing, GArray *laps, const char *row, const char *phase, double ns) {
    if (!isnan(ns) && (!phase || ns > 0) && command_wants_row(timing->command, row))
        laps_add(laps, row, phase, (Sample){{fmax(ns, 1), fmax(ns, 1)}});
}

static void count_launches(Timing *timing, const char *row, Side side, const Tally *tally) {
    Launches *launches = g_hash_table_lookup(timing->launches, row);
    if (!launches)
        g_hash_table_insert(timing->launches, g_strdup(row), launches = g_new0(Launches, 1));
    guint64 count = tally->enqueued;
    launches->fewest[side] = launches->runs[side]++ ? MIN(launches->fewest[side], count) : count;
    launches->most[side] = MAX(launches->most[side], count);
    launches->all[side] += count;
    launches->dropped += tally->dropped;
    launches->unfinished[side] += count - MIN(tally->timed + tally->dropped, count);
}

static void add_load_laps(const Timing *timing, GArray *laps, const Journal *journal) {
    const char *row = timing->command->load_name;
    gint64 ready_ns = journal->first_start_ns ? journal->first_start_ns : journal->first_launch_ns;
    if (!ready_ns)
        return;
    double build_ns = (double)journal->build_before_launch_ns;
    add_lap(timing, laps, row, NULL, (double)(ready_ns - journal->exec_ns));
    add_lap(timing, laps, row, "start", (double)(journal->opencl_ns - journal->exec_ns));
    add_lap(timing, laps, row, "set-up", (double)(journal->first_launch_ns - journal->opencl_ns) - build_ns);
    add_lap(timing, laps, row, "builds", build_ns);
    add_lap(timing, laps, row, "first launch", (double)(ready_ns - journal->first_launch_ns));
}

static gboolean time_side(void *state, Side side, GArray *laps, GError **error) {
    Timing *timing = state;
    const char *name = timing->command->name;
    g_autofree Trace *trace = command_run_once(timing->job, timing->command, side, error);
    if (!trace)
        return FALSE;
    const Journal *journal = &trace->journal;
    add_lap(timing, laps, name, NULL, (double)(trace->end_ns - journal->exec_ns));
    add_load_laps(timing, laps, journal);
    double kernels_ns = fmax(tally_total_ns(&journal->other_kernels), 0);
    for (const JournalKernel *kernel = journal->kernels; kernel < journal->kernels + trace->kernel_count;
         kernel++) {
        g_autofree char *row = command_kernel_row(timing->job, timing->command, kernel);
        add_lap(timing, laps, row, NULL, tally_total_ns(&kernel->tally));
        count_launches(timing, row, side, &kernel->tally);
        kernels_ns += fmax(tally_total_ns(&kernel->tally), 0);
    }
    add_lap(timing, laps, name, "builds", (double)journal->build_ns);
    add_lap(timing, laps, name, "kernels", kernels_ns);
    for (Transfer kind = 0; kind < TRANSFER_COUNT; kind++)
        add_lap(timing, laps, name, TRANSFER_NAMES[kind], tally_total_ns(&journal->transfers[kind]));
    timing->has_unnamed_kernels |= journal->other_kernels.enqueued > 0;
    return TRUE;
}

static char *describe_count(const Launches *launches, Side side) {
    return launches->fewest[side] == launches->most[side]
               ? g_strdup_printf("%" G_GUINT64_FORMAT, launches->most[side])
               : g_strdup_printf("%" G_GUINT64_FORMAT "–%" G_GUINT64_FORMAT, launches->fewest[side],
                                 launches->most[side]);
}

static void note_launches(Row *row, const Launches *launches) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        row->launches[side] = (double)launches->all[side] / (double)MAX(launches->runs[side], 1);
    Side shown = launches->runs[SIDE_HEAD] ? SIDE_HEAD : SIDE_BASE;
    g_autofree char *base = describe_count(launches, SIDE_BASE);
    g_autofree char *count = describe_count(launches, shown);
    g_autofree char *note =
        launches->runs[SIDE_BASE] && !g_str_equal(base, count)
            ? g_strdup_printf("launches changed from %s to %s", base, count)
            : g_strdup_printf("%s launch%s", count, launches->most[shown] == 1 ? "" : "es");
    row_add_note(row, note);
    row->dropped = (guint)MIN(launches->dropped, G_MAXINT);
    if (launches->unfinished[SIDE_BASE] || launches->unfinished[SIDE_HEAD])
        row_add_note(row, "without those that the program did not wait for");
}

static Row *find_row(const Run *run, guint first, const char *name) {
    for (guint i = first; i < run->rows->len; i++)
        if (g_str_equal(((const Row *)run->rows->pdata[i])->name, name))
            return run->rows->pdata[i];
    return NULL;
}

static Row *add_untimed_row(Run *run, const char *name, Verdict verdict) {
    Row *row = run_add_row(run, name);
    row->is_process = TRUE;
    row_set_verdict(row, verdict);
    return row;
}

/* A side that launched the kernel and has no time for it does not lack it. */
static gboolean lacks_a_time(const Row *row, const Launches *launches) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (launches->runs[side] && isnan(row->results[METRIC_WALL].spread[side].median_ns))
            return TRUE;
    return FALSE;
}

/* A side that leaves more of its launches unfinished has less time for them, and is no faster for that. */
static gboolean is_lopsided(const Row *row, const Launches *launches) {
    if (!launches->all[SIDE_BASE] || !launches->all[SIDE_HEAD])
        return FALSE;
    double finished[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        finished[side] = 1 - (double)launches->unfinished[side] / (double)launches->all[side];
    return fabs(log(finished[SIDE_BASE] / finished[SIDE_HEAD])) > log1p(row->threshold_pct / 100) / 2;
}

static void annotate_rows(const Timing *timing, Run *run, guint first) {
    const CommandCase *command = timing->command;
    for (guint i = 0; i < command->row_names->len; i++) {
        const char *name = command->row_names->pdata[i];
        if (!command_wants_row(command, name))
            continue;
        const Launches *launches = g_hash_table_lookup(timing->launches, name);
        Row *row = find_row(run, first, name);
        if (!row) {
            row = add_untimed_row(run, name, VERDICT_SKIPPED);
            if (!launches)
                row_add_note(row, g_str_equal(name, command->load_name) ? "no kernel was launched"
                                                                        : "launched in the warm-up only");
        }
        if (launches)
            note_launches(row, launches);
        if (launches && (lacks_a_time(row, launches) || is_lopsided(row, launches)))
            row_set_verdict(row, VERDICT_SKIPPED);
    }
    Row *whole = find_row(run, first, command->name);
    const SideRequest *sides = timing->job->request->sides;
    if (whole && timing->has_unnamed_kernels)
        row_add_note(whole, "it has more kernels than can get rows");
    if (whole && (sides[SIDE_BASE].device || sides[SIDE_HEAD].device))
        row_add_note(whole, "the program picks its own device");
}

static gboolean has_failed(const CommandCase *command, Side side) {
    return command->checks[side] && command->checks[side]->status == STATUS_FAILED;
}

/* A filter for a kernel that never got to run yields the process's row. */
static void add_failed_rows(Run *run, const CommandCase *command) {
    guint first = run->rows->len;
    Verdict verdict = command->checks[SIDE_HEAD] ? VERDICT_FAILED : VERDICT_REMOVED;
    for (guint i = 0; i < command->row_names->len; i++)
        if (command_wants_row(command, command->row_names->pdata[i]))
            add_untimed_row(run, command->row_names->pdata[i], verdict);
    if (run->rows->len == first)
        add_untimed_row(run, command->name, verdict);
}

static gboolean wants_any_row(const CommandCase *command) {
    for (guint i = 0; i < command->row_names->len; i++)
        if (command_wants_row(command, command->row_names->pdata[i]))
            return TRUE;
    return FALSE;
}

gboolean command_measure(const CommandJob *job, CommandCase *command, ProcessJob *timing, GError **error) {
    g_autoptr(GHashTable) launches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Timing state = {job, command, launches, FALSE};
    guint first = timing->run->rows->len;
    for (Side side = 0; side < SIDE_COUNT; side++)
        timing->sides[side] = command->checks[side] != NULL;
    gboolean ok = !has_failed(command, SIDE_BASE) && !has_failed(command, SIDE_HEAD) &&
                  (!wants_any_row(command) ||
                   process_measure(timing, &(ProcessRig){time_side, clock_for_rig, &state}, error));
    gboolean failed = has_failed(command, SIDE_BASE) || has_failed(command, SIDE_HEAD);
    if (ok)
        annotate_rows(&state, timing->run, first);
    else if (failed)
        add_failed_rows(timing->run, command);
    return ok || failed;
}
