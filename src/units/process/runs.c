#include "units/process/runs.h"

#include "catalog/builds.h"
#include "catalog/foreign_paths.h"
#include "support/error.h"
#include "units/checking/doubts.h"
#include "units/checking/failure.h"

const char *program_kernel_row(const Job *job, Unit *unit, const JournalKernel *kernel) {
    g_autofree char *name = g_utf8_make_valid(kernel->name, -1);
    g_autofree char *plain = g_strjoin("/", unit->name, name, NULL);
    gboolean is_taken =
        g_str_equal(name, TIME_TO_LOAD) || g_hash_table_contains(job->catalog->by_name, plain);
    g_autofree char *row = g_strconcat(plain, is_taken ? "()" : "", NULL);
    guint position = unit->rows->len;
    if (!g_ptr_array_find_with_equal_func(unit->rows, row, g_str_equal, &position)) {
        filter_learn(job->catalog->filter, row);
        g_ptr_array_add(unit->rows, g_steal_pointer(&row));
    }
    return unit->rows->pdata[position];
}

gboolean program_run_once(const Job *job, Unit *unit, Side side, Trace **trace, GError **error) {
    const char *const *argv = (const char *const *)unit->versions[side].line->argv;
    g_autofree char *folder = side_folder(job->request, side);
    g_autoptr(GError) failure = NULL;
    *trace = trace_program(argv, folder, &job->setup.sides[side], job->setup.timeout_s, &failure);
    for (guint i = 0; *trace && i < (*trace)->kernel_count; i++)
        program_kernel_row(job, unit, &(*trace)->journal.kernels[i]);
    if (*trace)
        return TRUE;
    side_hide_values(job->request, side, failure);
    if (failure->code == ERROR_CRASH || failure->code == ERROR_TIMEOUT)
        g_prefix_error(&failure, "%s ", argv[0]);
    return check_absorb(unit->checks[side], failure, &(Beacon){0}, error);
}

static gboolean check_side(Job *job, Unit *unit, Side side, GError **error) {
    CommandLine *line = unit->versions[side].line;
    Check *check = unit->checks[side] = check_new(unit->name, side);
    g_autoptr(GError) failure = NULL;
    if (line->build && !side_build(job->request, side, line->build, &failure))
        return check_absorb(check, failure, &(Beacon){0}, error);
    for (char **word = line->argv; *word; word++) {
        g_autofree char *given = *word;
        *word = foreign_paths_redirect(job->request, side, given);
    }
    g_autofree Trace *trace = NULL;
    if (!program_run_once(job, unit, side, &trace, error))
        return FALSE;
    if (trace && !trace_saw_work(trace))
        check_conclude(check, STATUS_SKIPPED, reason_new(REASON_NO_OPENCL));
    if (trace && !json_object_size(job->devices[side])) {
        json_decref(job->devices[side]);
        job->devices[side] = trace_describe_devices(trace);
    }
    if (trace && job->request->deep)
        check_not_run(check, reason_new(REASON_SIMULATOR_NO_PROGRAMS));
    return TRUE;
}

/* A base from before the suite was written may be from before the program too. */
static gboolean base_predates(const Job *job, const Unit *unit) {
    return check_is(unit->checks[SIDE_BASE], STATUS_FAILED) && !check_has_run(unit->checks[SIDE_BASE]) &&
           catalog_borrows(job->catalog, SIDE_BASE) && check_is(unit->checks[SIDE_HEAD], STATUS_PASSED);
}

/* A program on the command line is all there is to measure. That it cannot be started, or is built in the
 * head alone, is a slip on that line, unless the head has lost it. */
static gboolean refuse_slip(const Request *request, const Unit *unit, Side side, GError **error) {
    const Check *check = unit->checks[side];
    const Fault *fault = check ? check_find_fault(check, FAULT_LAUNCH, NULL) : NULL;
    if (check && !fault && side == SIDE_BASE && !check_is(unit->checks[SIDE_HEAD], STATUS_FAILED))
        fault = check_find_fault(check, FAULT_BUILD, NULL);
    const char *problem = fault ? json_get_text(fault->reason->facts, "text") : NULL;
    if (!fault || request->kind != RUN_COMPARE)
        return !fault || fail(error, "%s", problem);
    const Tree *tree = request->sides[side].tree;
    gboolean lacks_build = tree->scratch && !request->build;
    return (side == SIDE_HEAD && !lacks_build) ||
           fail(error, "%s (%s): %s%s", SIDE_NAMES[side], tree->label, problem,
                lacks_build
                    ? ". A revision has only its committed files; give --build a line that makes the program"
                    : "");
}

static gboolean check_program(Job *job, Unit *unit, GError **error) {
    const Version *base = &unit->versions[SIDE_BASE];
    const Version *head = &unit->versions[SIDE_HEAD];
    unit->caveats.does_other_work =
        base->exists && head->exists &&
        !g_strv_equal((const char *const *)base->line->argv, (const char *const *)head->line->argv);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (unit->versions[side].exists && !check_side(job, unit, side, error))
            return FALSE;
    if (base_predates(job, unit)) {
        g_clear_pointer(&unit->checks[SIDE_BASE], check_free);
        unit->versions[SIDE_BASE].exists = unit->versions[SIDE_BASE].is_timed = FALSE;
    }
    if (unit->checks[SIDE_BASE] && unit->checks[SIDE_HEAD] && unit->caveats.does_other_work) {
        Reason *note = reason_new(REASON_WORKLOAD_CHANGED);
        note->next = reason_new(REASON_OTHER_COMMAND);
        check_note(unit->checks[SIDE_HEAD], note);
    }
    if (unit->checks[SIDE_BASE] && unit->checks[SIDE_HEAD])
        doubts_from_checks(unit);
    return !job->request->program || (refuse_slip(job->request, unit, SIDE_BASE, error) &&
                                      refuse_slip(job->request, unit, SIDE_HEAD, error));
}

/* A program that did not run well may have the kernel that a filter names. */
static gboolean refuse_idle_filter(const Job *job, const GPtrArray *units, GError **error) {
    const char *idle = filter_find_idle(job->catalog->filter);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; idle && i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (unit->checks[side] && !check_is(unit->checks[side], STATUS_PASSED))
                return TRUE;
        for (guint r = 0; r < unit->rows->len; r++)
            g_string_append_printf(rows, "\n  %s", (const char *)unit->rows->pdata[r]);
    }
    return !idle || fail(error,
                         "--filter \"%s\" matches no case that `clgauge list` prints, and none of the "
                         "programs' rows:%s",
                         idle, rows->str);
}

gboolean programs_check(Job *job, const GPtrArray *units, GError **error) {
    for (guint i = 0; i < units->len; i++) {
        progress_show(&job->request->progress, "building and trying programs", (double)i / units->len);
        if (!check_program(job, units->pdata[i], error))
            return FALSE;
    }
    return job->request->shard.count > 1 || refuse_idle_filter(job, units, error);
}
