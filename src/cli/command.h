/* The table of commands. Each lives in the file of its name. */
#pragma once

#include "cli/options.h"
#include "support/error.h"

typedef enum { EXIT_FINE, EXIT_REGRESSION, EXIT_TROUBLE } ExitStatus;

#define fail_exit(error, ...) ((void)fail((error), __VA_ARGS__), EXIT_TROUBLE)

/* A command that gives EXIT_TROUBLE has set the error, as fail_exit() does. */
typedef ExitStatus CommandFunction(const Options *options, GError **error);

typedef struct {
    const char *name;
    CommandFunction *run;
    const char *arguments; /* as the usage line shows them */
    guint min_arguments, max_arguments;
    guint groups; /* OptionGroup */
    const char *summary;
    const char *example;
} Command;

/* It ends with a row that has no name. */
extern const Command COMMANDS[];

CommandFunction command_devices, command_init, command_list, command_check, command_run, command_compare,
    command_report, command_plot, command_comment, command_track, command_history, command_bisect,
    command_import, command_prune;
