/* Whole programs: builds each side, checks it by one run that also warms its caches, and times it in turns.
 */
#pragma once

#include "measure/process.h"
#include "measure/selection.h"
#include "units/process/trace.h"

typedef struct {
    const Request *request;
    const Selection *selection;
    json_t *devices[SIDE_COUNT]; /* what each side's programs used, or NULL; the caller releases them */
} CommandJob;

/* Gives each chosen command its checks, and counts the rows that it finds into `run->table_rows`. */
gboolean commands_check(CommandJob *job, Run *run, GError **error);

/* Adds the rows of one checked command. `timing->sides` is set here. */
gboolean command_measure(const CommandJob *job, CommandCase *command, ProcessJob *timing, GError **error);

/* What both of the above use: one run of one side. NULL with no error means that the command's check has got
 * a fault. Kernels that are new get their rows' names. The caller frees the trace. */
Trace *command_run_once(const CommandJob *job, CommandCase *command, Side side, GError **error);
/* The caller frees it. */
char *command_kernel_row(const CommandJob *job, const CommandCase *command, const JournalKernel *kernel);
