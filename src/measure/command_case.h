/* A whole program among the chosen cases, and which of its rows the filters ask for. Its kernels' rows have
 * no names until it has run. */
#pragma once

#include "model/check.h"
#include "suite/command.h"

#define COMMAND_LOAD_SUFFIX "/time_to_load"

typedef struct {
    char *name;
    char *load_name;                /* of its time_to_load row */
    CommandLine *lines[SIDE_COUNT]; /* NULL where a side lacks it */
    GPtrArray *filters;             /* borrowed texts that may choose rows of it; "" chooses all */
    GPtrArray *guesses;             /* those of them that match no name that is known before it runs */
    /* Set by commands_check(): */
    Check *checks[SIDE_COUNT];
    GPtrArray *row_names; /* of the rows that it has shown so far, chosen or not */
} CommandCase;

CommandCase *command_case_new(const char *name);
void command_case_free(gpointer command);

/* Gives the filter to each command (CommandCase) that has a row of that name or, unless `exactly`, that has
 * or may have one that contains it. Says whether there was any. */
gboolean commands_take_filter(const GPtrArray *commands, const char *filter, gboolean exactly);
/* For a filter that matched nothing, and may yet be part of a kernel's name. FALSE where there is no command.
 */
gboolean commands_take_guess(const GPtrArray *commands, const char *filter);

gboolean command_has_row(const CommandCase *command, const char *row);
gboolean command_wants_row(const CommandCase *command, const char *row);
/* A filter that has matched no row of any command that ran well, borrowed; else NULL. */
const char *commands_find_idle_filter(const GPtrArray *commands);
