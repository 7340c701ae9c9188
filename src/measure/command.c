#include "measure/command.h"

#include <string.h>

#include "catalog/foreign_paths.h"
#include "support/error.h"
#include "units/process/group.h"
#include "units/provenance.h"

enum { BUILD_LIMIT_HOURS = 2, SHORTEST_SECRET = 6 };

char *command_kernel_row(const CommandJob *job, const CommandCase *command, const JournalKernel *kernel) {
    g_autofree char *name = g_utf8_make_valid(kernel->name, -1);
    g_autofree char *row = g_strjoin("/", command->name, name, NULL);
    gboolean is_taken = g_str_equal(row, command->load_name);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Suite *suite = job->selection->suites[side];
        is_taken |= suite && suite_has_name(suite, row);
    }
    return g_strconcat(row, is_taken ? "()" : "", NULL);
}

static char *folder_of(const CommandJob *job, Side side) {
    const SideRequest *asked = &job->request->sides[side];
    return g_build_filename(asked->tree->root, asked->folder, NULL);
}

/* A program's output is stored and posted, and may quote a variable of its side that is a secret. */
static void hide_values(const CommandJob *job, Side side, GError *failure) {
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

/* FALSE for an error that is not the program's doing. */
static gboolean absorb(Check *check, const GError *failure, const char *subject, GError **error) {
    g_autoptr(GError) told = g_error_copy(failure);
    if (told->code == ERROR_CRASH || told->code == ERROR_TIMEOUT)
        g_prefix_error(&told, "%s ", subject);
    if (check_absorb(check, told, &(Beacon){0}))
        return TRUE;
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
}

Trace *command_run_once(const CommandJob *job, CommandCase *command, Side side, GError **error) {
    const Setup *setup = &job->selection->setup;
    const char *const *argv = (const char *const *)command->lines[side]->argv;
    g_autofree char *folder = folder_of(job, side);
    g_autoptr(GError) failure = NULL;
    Trace *trace = trace_program(argv, folder, &setup->sides[side], setup->timeout_s, &failure);
    if (!trace) {
        hide_values(job, side, failure);
        absorb(command->checks[side], failure, argv[0], error);
    }
    for (guint i = 0; trace && i < trace->kernel_count; i++) {
        g_autofree char *row = command_kernel_row(job, command, &trace->journal.kernels[i]);
        if (!command_has_row(command, row))
            g_ptr_array_add(command->row_names, g_steal_pointer(&row));
    }
    return trace;
}

static gboolean build_may_go_on(G_GNUC_UNUSED void *state, double elapsed_s, GError **error) {
    return elapsed_s < BUILD_LIMIT_HOURS * 3600 ||
           fail_as(error, ERROR_TIMEOUT, "was stopped after %d hours", BUILD_LIMIT_HOURS);
}

/* `builds` holds the complaint of each line that has run in a folder: "" where it went well. */
static const char *build_once(const CommandJob *job, const char *line, Side side, GHashTable *builds) {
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
    gint64 end_ns = 0;
    if (!group_run(&group, &end_ns, &failure))
        hide_values(job, side, failure);
    char *complaint = failure ? g_strdup_printf("the build (%s) %s", line, failure->message) : g_strdup("");
    g_hash_table_insert(builds, g_steal_pointer(&key), complaint);
    return complaint;
}

static gboolean warm_up(CommandJob *job, CommandCase *command, Side side, GError **error) {
    Check *check = command->checks[side];
    foreign_paths_redirect(job->request, side, &command->lines[side]->argv[0]);
    g_autofree Trace *trace = command_run_once(job, command, side, error);
    if (!trace)
        return check->faults->len > 0;
    if (!trace_saw_work(trace)) {
        check->status = STATUS_SKIPPED;
        check->reason = g_strdup("the layer saw no OpenCL build, launch or transfer in the program. Give it "
                                 "arguments that make it use "
                                 "OpenCL, and see that no wrapper clears its environment");
    }
    if (!json_object_size(job->devices[side])) {
        json_decref(job->devices[side]);
        job->devices[side] = trace_describe_devices(trace);
    }
    if (job->request->deep)
        check_not_run(check, "oclgrind: it does not run whole programs");
    return TRUE;
}

/* A base from before the suite was written may be from before the program too. */
static gboolean predates(const CommandJob *job, const CommandCase *command) {
    const SuiteSource *source = &job->selection->setup.sides[SIDE_BASE].source;
    const Check *base = command->checks[SIDE_BASE];
    return base && command->checks[SIDE_HEAD] && !g_str_equal(source->root, source->suite_root) &&
           (check_has_kind(base, FAULT_BUILD) || check_has_kind(base, FAULT_LAUNCH)) &&
           command->checks[SIDE_HEAD]->status == STATUS_PASSED;
}

/* A program on the command line is all there is to measure. That it cannot be started, or is built in the
 * head alone, is a slip there, unless the head has lost it. */
static gboolean refuse_slip(const Request *request, const CommandCase *command, Side side, GError **error) {
    const Check *check = command->checks[side];
    const Fault *fault = check ? check_find_fault(check, FAULT_LAUNCH, NULL) : NULL;
    if (check && !fault && side == SIDE_BASE && command->checks[SIDE_HEAD]->status != STATUS_FAILED)
        fault = check_find_fault(check, FAULT_BUILD, NULL);
    if (!fault || request->kind != RUN_COMPARE)
        return !fault || fail(error, "%s", fault->message);
    const Tree *tree = request->sides[side].tree;
    gboolean lacks_build = tree->scratch && !request->build;
    return (side == SIDE_HEAD && !lacks_build) ||
           fail(error, "%s (%s): %s%s", SIDE_NAMES[side], tree->label, fault->message,
                lacks_build
                    ? ". A revision has only its committed files; give --build a line that makes the program"
                    : "");
}

static gboolean check_command(CommandJob *job, CommandCase *command, GHashTable *builds, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const CommandLine *line = command->lines[side];
        if (!line)
            continue;
        command->checks[side] = check_new(command->name, side);
        const char *complaint = line->build ? build_once(job, line->build, side, builds) : "";
        if (*complaint)
            check_add_fault(command->checks[side], FAULT_BUILD, NULL, complaint);
        else if (!warm_up(job, command, side, error))
            return FALSE;
    }
    if (predates(job, command))
        g_clear_pointer(&command->checks[SIDE_BASE], check_free);
    return !job->request->program || (refuse_slip(job->request, command, SIDE_BASE, error) &&
                                      refuse_slip(job->request, command, SIDE_HEAD, error));
}

/* Each command has been counted as one row. A shard cannot know what the others find, so there a command's
 * rows share that one's part of the false-alarm rate. */
static void count_rows(Run *run, const GPtrArray *commands, gboolean is_shard) {
    guint added = 0;
    guint most = 1;
    for (guint i = 0; i < commands->len; i++) {
        const CommandCase *command = commands->pdata[i];
        guint rows = 0;
        for (guint r = 0; r < command->row_names->len; r++)
            rows += command_wants_row(command, command->row_names->pdata[r]) != FALSE;
        added += MAX(rows, 1) - 1;
        most = MAX(most, rows);
    }
    run->table_rows = is_shard ? run->table_rows * most : run->table_rows + added;
}

static gboolean refuse_filter(const GPtrArray *commands, const char *filter, GError **error) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < commands->len; i++) {
        const GPtrArray *names = ((const CommandCase *)commands->pdata[i])->row_names;
        for (guint r = 0; r < names->len; r++)
            g_string_append_printf(rows, "\n  %s", (const char *)names->pdata[r]);
    }
    return fail(
        error,
        "--filter \"%s\" matches no case that `clgauge list` prints, and none of the programs' rows:%s",
        filter, rows->str);
}

gboolean commands_check(CommandJob *job, Run *run, GError **error) {
    const GPtrArray *commands = job->selection->commands;
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < commands->len; i++) {
        progress_show(&job->request->progress, "building and trying programs", (double)i / commands->len);
        if (!check_command(job, commands->pdata[i], builds, error))
            return FALSE;
    }
    gboolean is_shard = job->request->shards > 1;
    count_rows(run, commands, is_shard);
    const char *idle = is_shard ? NULL : commands_find_idle_filter(commands);
    return !idle || refuse_filter(commands, idle, error);
}
