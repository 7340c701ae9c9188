/* What one combination of a command{}'s axes asks for: a whole program, and how to build it. */
#pragma once

#include <glib.h>

typedef struct {
    char *build; /* a shell line, or NULL */
    char **argv;
} CommandLine;

/* It copies both. The caller owns it. */
CommandLine *command_line_new(const char *build, const char *const *argv);
void command_line_free(CommandLine *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandLine, command_line_free)
