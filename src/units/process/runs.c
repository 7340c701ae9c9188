#include "units/process/runs.h"

#include <string.h>

#include "catalog/foreign_paths.h"
#include "support/error.h"
#include "units/checking/failure.h"
#include "units/process/group.h"
#include "units/provenance.h"

enum { BUILD_LIMIT_HOURS = 2, SHORTEST_SECRET = 6 };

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

static char *folder_of(const Job *job, Side side) {
    const SideRequest *asked = &job->request->sides[side];
    return g_build_filename(asked->tree->root, asked->folder, NULL);
}

/* A program's output is stored and posted, and may quote a variable of its side that is a secret. */
static void hide_values(const Job *job, Side side, GError *failure) {
    GString *text = g_string_new(failure->message);
    for (const char *const *entry = job->request->sides[side].environment; entry && *entry; entry++) {
        g_auto(GStrv) parts = g_strsplit(*entry, "=", 2);
        g_autofree char *mask = g_strconcat("$", parts[0], NULL);
        if (!is_runtime_setting(*entry) && strlen(parts[1]) >= SHORTEST_SECRET)
            g_string_replace(text, parts[1], mask, 0);
    }
    g_free(failure->message);
    failure->message = g_string_free(text, FALSE);
}

gboolean program_run_once(const Job *job, Unit *unit, Side side, Trace **trace, GError **error) {
    const char *const *argv = (const char *const *)unit->versions[side].line->argv;
    g_autofree char *folder = folder_of(job, side);
    g_autoptr(GError) failure = NULL;
    *trace = trace_program(argv, folder, &job->setup.sides[side], job->setup.timeout_s, &failure);
    for (guint i = 0; *trace && i < (*trace)->kernel_count; i++)
        program_kernel_row(job, unit, &(*trace)->journal.kernels[i]);
    if (*trace)
        return TRUE;
    hide_values(job, side, failure);
    if (failure->code == ERROR_CRASH || failure->code == ERROR_TIMEOUT)
        g_prefix_error(&failure, "%s ", argv[0]);
    return check_absorb(unit->checks[side], failure, &(Beacon){0}, error);
}

static gboolean build_may_go_on(G_GNUC_UNUSED void *state, double elapsed_s, GError **error) {
    return elapsed_s < BUILD_LIMIT_HOURS * 3600 ||
           fail_as(error, ERROR_TIMEOUT, "was stopped after %d hours", BUILD_LIMIT_HOURS);
}

/* `builds` holds the complaint of each line that has run in a folder: "" where it went well. */
static const char *build_once(const Job *job, const char *line, Side side, GHashTable *builds) {
    g_autofree char *folder = folder_of(job, side);
    g_autofree char *key = g_strjoin("\n", folder, line, NULL);
    if (g_hash_table_contains(builds, key))
        return g_hash_table_lookup(builds, key);
    const SideRequest *sides = job->request->sides;
    gboolean serves_both =
        sides[SIDE_BASE].tree && g_str_equal(sides[SIDE_BASE].tree->root, sides[SIDE_HEAD].tree->root);
    GroupJob group = {.argv = (const char *const[]){"/bin/sh", "-c", line, NULL},
                      .folder = folder,
                      .environment = serves_both ? NULL : sides[side].environment,
                      .may_go_on = build_may_go_on};
    g_autoptr(GError) failure = NULL;
    if (!group_run(&group, &(gint64){0}, &failure))
        hide_values(job, side, failure);
    char *complaint = failure ? g_strdup_printf("the build (%s) %s", line, failure->message) : g_strdup("");
    g_hash_table_insert(builds, g_steal_pointer(&key), complaint);
    return complaint;
}

static gboolean check_side(Job *job, Unit *unit, Side side, GHashTable *builds, GError **error) {
    CommandLine *line = unit->versions[side].line;
    Check *check = unit->checks[side] = check_new(unit->name, side);
    const char *complaint = line->build ? build_once(job, line->build, side, builds) : "";
    if (*complaint) {
        check_add_fault(check, FAULT_BUILD, NULL, reason_quoting(REASON_ERROR, complaint));
        return TRUE;
    }
    foreign_paths_redirect(job->request, side, &line->argv[0]);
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

static gboolean check_program(Job *job, Unit *unit, GHashTable *builds, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (unit->versions[side].exists && !check_side(job, unit, side, builds, error))
            return FALSE;
    if (base_predates(job, unit)) {
        g_clear_pointer(&unit->checks[SIDE_BASE], check_free);
        unit->versions[SIDE_BASE].exists = unit->versions[SIDE_BASE].is_timed = FALSE;
    }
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
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < units->len; i++) {
        progress_show(&job->request->progress, "building and trying programs", (double)i / units->len);
        if (!check_program(job, units->pdata[i], builds, error))
            return FALSE;
    }
    return job->request->shard.count > 1 || refuse_idle_filter(job, units, error);
}
