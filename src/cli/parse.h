/* Reads the command line by the tables of commands and options. */
#pragma once

#include "cli/command.h"

const Command *parse_command(const char *name, GError **error);

/* `words` are those after the command's name. Where they ask for help, `*help` gets it, for the caller to
 * free. */
gboolean parse_options(const Command *command, char **words, Options *options, char **help, GError **error);

/* An option's help with its choices and default; never freed. */
const char *option_help(const Option *option);

/* The help of clgauge as a whole, which the caller frees. */
char *parse_overview(void);
