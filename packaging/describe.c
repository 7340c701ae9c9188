/* Prints the man page or the bash completion, from the tables of commands and options. */
#include <stdio.h>
#include <string.h>

#include "cli/parse.h"

static void add_roff(GString *page, const char *macro, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_append_printf(page, "%s\\&%s\n", macro, escaped->str);
}

static void add_command(GString *page, const Command *command) {
    g_autofree char *usage = g_strchomp(g_strjoin(" ", "clgauge", command->name, command->arguments, NULL));
    add_roff(page, ".TP\n.B ", usage);
    add_roff(page, "", command->summary);
    g_autoptr(GString) names = g_string_new("Options:");
    for (const Option *option = OPTIONS; option->name; option++)
        if (option->group & command->groups)
            g_string_append_printf(names, " --%s", option->name);
    add_roff(page, ".br\n", names->str);
    add_roff(page, ".br\nExample:\n.I ", command->example);
}

static void describe_man(GString *page) {
    g_string_append(
        page, ".TH CLGAUGE 1 \"\" \"clgauge " CLGAUGE_VERSION "\"\n.nh\n.ad l\n"
              ".SH NAME\nclgauge \\- check OpenCL kernels, and tell whether a change made them slower\n"
              ".SH SYNOPSIS\n.B clgauge\n.I COMMAND\n.RI [ OPTION ...]\n"
              ".SH DESCRIPTION\nA side is a directory if it starts with . or /, and else a git revision.\n"
              "The head defaults to the working tree, and the base to its merge base with the default "
              "branch.\nSuites are Lua files in\n.IR bench/ .\n.SH COMMANDS\n");
    for (const Command *command = COMMANDS; command->name; command++)
        add_command(page, command);
    g_string_append(page, ".SH OPTIONS\n");
    for (const Option *option = OPTIONS; option->name; option++) {
        g_autofree char *heading =
            g_strdup_printf("--%s %s", option->name, option->placeholder ? option->placeholder : "");
        add_roff(page, ".TP\n.B ", g_strchomp(heading));
        add_roff(page, "", option_help(option));
    }
    g_string_append(
        page, ".SH EXIT STATUS\n.TP\n0\nNothing is wrong.\n.TP\n1\nA case failed or, in a comparison, a row "
              "got slower or the head has a new fault.\n.TP\n2\nThe work could not be done.\n"
              ".SH SEE ALSO\nThe manual, in\n.IR share/doc/clgauge/docs .\n");
}

static void add_value_cases(GString *script) {
    for (const Option *option = OPTIONS; option->name; option++) {
        if (option->kind == OPTION_FLAG)
            continue;
        g_autofree char *choices = option->choices ? g_strjoinv(" ", (char **)option->choices) : NULL;
        /* With no words, the shell completes file names. */
        g_string_append_printf(script, "    --%s) words='%s' ;;\n", option->name, choices ? choices : "");
    }
}

static void add_option_cases(GString *script) {
    for (const Command *command = COMMANDS; command->name; command++) {
        g_string_append_printf(script, "        %s) words='--help", command->name);
        for (const Option *option = OPTIONS; option->name; option++)
            if (option->group & command->groups)
                g_string_append_printf(script, " --%s", option->name);
        g_string_append(script, "' ;;\n");
    }
}

static void describe_bash(GString *script) {
    g_string_append(script, "# shellcheck shell=bash\n_clgauge() {\n"
                            "    local word=${COMP_WORDS[COMP_CWORD]} words=\n"
                            "    case ${COMP_WORDS[COMP_CWORD - 1]} in\n");
    add_value_cases(script);
    g_string_append(script, "    *)\n        [[ $word != -* ]] || case ${COMP_WORDS[1]} in\n");
    add_option_cases(script);
    g_string_append(script,
                    "        esac\n        ;;\n    esac\n    ((COMP_CWORD > 1)) || words='--help --version");
    for (const Command *command = COMMANDS; command->name; command++)
        g_string_append_printf(script, " %s", command->name);
    g_string_append(script, "'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
                            "complete -o default -F _clgauge clgauge\n");
}

int main(int argc, char **argv) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (argc != 2)
        return 2;
    (strcmp(argv[1], "man") == 0 ? describe_man : describe_bash)(text);
    return fputs(text->str, stdout) == EOF;
}
