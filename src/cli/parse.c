#include "cli/parse.h"

#include <stdio.h>
#include <string.h>

#include "support/error.h"
#include "support/names.h"

static char *suggestion(GPtrArray *names, const char *typed, const char *prefix) {
    g_ptr_array_add(names, NULL);
    const char *nearest = names_nearest((const char *const *)names->pdata, typed);
    return nearest ? g_strdup_printf("; did you mean %s%s?", prefix, nearest) : g_strdup(".");
}

const Command *parse_command(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *command = COMMANDS; command->name; command++) {
        if (g_str_equal(command->name, name))
            return command;
        g_ptr_array_add(names, (gpointer)command->name);
    }
    if (*name == '-')
        return fail_null(
            error, "%s is no command; options follow the command, as in `clgauge run --device cpu`", name);
    g_autofree char *hint = suggestion(names, name, "");
    return fail_null(error, "there is no command \"%s\"%s `clgauge --help` lists them", name, hint);
}

char *parse_overview(void) {
    GString *text =
        g_string_new("Usage:\n  clgauge COMMAND [OPTION...]\n\n"
                     "Checks OpenCL kernels, and tells whether a change made them slower.\n\nCommands:\n");
    for (const Command *command = COMMANDS; command->name; command++)
        g_string_append_printf(text, "  %-9s %s\n", command->name, command->summary);
    g_string_append(
        text, "\nExample:\n  clgauge compare --suite bench/saxpy.lua\n\n"
              "`clgauge COMMAND --help` lists a command's options. The exit status is 0 where nothing is\n"
              "wrong, 1 for a fault or a slower row, and 2 where the work could not be done.\n");
    return g_string_free(text, FALSE);
}

static const Option *find_option(const char *name) {
    const Option *option = OPTIONS;
    while (option->name && !g_str_equal(option->name, name))
        option++;
    return option->name ? option : NULL;
}

static gboolean on_option(const char *name, const char *value, gpointer options, GError **error) {
    return option_set(find_option(name + strlen("--")), options, value, error);
}

/* A script may give these to every command, so one that has no use for them only says so. */
static const char *const TOLERATED[] = {"suite", "device", "timeout", "budget", "threshold", "db", NULL};

static gboolean on_idle_option(const char *name, const char *value, G_GNUC_UNUSED gpointer options,
                               GError **error) {
    g_auto(Options) unused;
    options_init(&unused);
    if (!on_option(name, value, &unused, error))
        return FALSE;
    (void)fprintf(stderr, "%s: %s has no effect on this command\n", g_get_prgname(), name);
    return TRUE;
}

const char *option_help(const Option *option) {
    g_autofree char *choices = option->choices ? g_strjoinv(", ", (char **)option->choices) : NULL;
    g_autofree char *text =
        g_strdup_printf("%s%s%s%s%s%s", option->help, choices ? ": " : "", choices ? choices : "",
                        option->fallback ? " (default: " : "", option->fallback ? option->fallback : "",
                        option->fallback ? ")" : "");
    return g_intern_string(text);
}

static GOptionContext *context_for(const Command *command, Options *options, gboolean *help) {
    GOptionContext *context = g_option_context_new(command->arguments);
    g_autofree char *example = g_strdup_printf("Example:\n  %s", command->example);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, example);
    g_option_context_set_help_enabled(context, FALSE);
    GOptionGroup *group = g_option_group_new(command->name, "", "", options, NULL);
    for (const Option *option = OPTIONS; option->name; option++) {
        /* As file names, so that values arrive as they were typed, whatever the locale. */
        int flags = option->kind == OPTION_FLAG ? G_OPTION_FLAG_NO_ARG : G_OPTION_FLAG_FILENAME;
        gboolean is_idle = !(option->group & command->groups);
        if (!is_idle || g_strv_contains(TOLERATED, option->name))
            g_option_group_add_entries(
                group,
                (GOptionEntry[]){{option->name, 0, flags | (is_idle ? G_OPTION_FLAG_HIDDEN : 0),
                                  G_OPTION_ARG_CALLBACK, (gpointer)(is_idle ? on_idle_option : on_option),
                                  option_help(option), option->placeholder},
                                 {0}});
    }
    g_option_group_add_entries(
        group, (GOptionEntry[]){{"help", 'h', 0, G_OPTION_ARG_NONE, help, "Show this help", NULL},
                                {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                                 (gpointer)&options->arguments, NULL, NULL},
                                {0}});
    g_option_context_set_main_group(context, group);
    return context;
}

static gboolean refuse_option(const Command *command, const char *message, GError **error) {
    const char *word = strchr(message, '-');
    word = word ? word : message;
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *name = typed + strspn(typed, "-");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Option *option = OPTIONS; option->name; option++)
        if (option->group & command->groups)
            g_ptr_array_add(names, (gpointer)option->name);
    g_autofree char *hint = suggestion(names, name, "--");
    return fail(error, "%s has no option %s%s `clgauge %s --help` lists them", command->name, typed, hint,
                command->name);
}

/* Returns the words that are clgauge's own, after the title. */
static char **split_off_program(const Command *command, const char *title, char **words, Options *options) {
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add(line, title);
    for (; *words && !(command->groups & GROUP_PROGRAM && g_str_equal(*words, "--")); words++)
        g_strv_builder_add(line, *words);
    options->program = *words ? g_strdupv(words + 1) : NULL;
    return g_strv_builder_end(line);
}

static gboolean check_program(const Options *options, GError **error) {
    if (!options->program)
        return TRUE;
    if (!options->program[0] || !*options->program[0])
        return fail(error, "name a program after --, as in: clgauge run -- ./app --fast");
    if (options->axes)
        return fail(error, "a program after -- has no axes; leave out --axis, or declare a command{}");
    return !options->suites ||
           fail(error, "a program after -- takes the place of a suite; leave out --suite");
}

gboolean parse_options(const Command *command, char **words, Options *options, char **help, GError **error) {
    g_autofree char *title = g_strconcat("clgauge ", command->name, NULL);
    g_set_prgname(title);
    g_auto(GStrv) argv = split_off_program(command, title, words, options);
    gboolean wants_help = FALSE;
    g_autoptr(GOptionContext) context = context_for(command, options, &wants_help);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &argv, &failure))
        return g_error_matches(failure, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION)
                   ? refuse_option(command, failure->message, error)
                   : fail(error, "%s", failure->message);
    if (wants_help) {
        *help = g_option_context_get_help(context, TRUE, NULL);
        return TRUE;
    }
    if (!check_program(options, error))
        return FALSE;
    options_default(options);
    if (!options->arguments)
        options->arguments = g_new0(char *, 1);
    guint count = g_strv_length(options->arguments);
    if (count < command->min_arguments || count > command->max_arguments)
        return fail(error, "too %s arguments. Usage: %s [OPTION...] %s\nExample: %s",
                    count < command->min_arguments ? "few" : "many", title, command->arguments,
                    command->example);
    return TRUE;
}
