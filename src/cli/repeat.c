#include "cli/repeat.h"

#include <string.h>

#include "catalog/builds.h"
#include "suite/suite.h"

static void add_word(GString *line, const char *word) {
    g_autofree char *quoted = g_regex_match_simple("^[\\w@%+=:,./-]+\\z", word, G_REGEX_RAW, 0)
                                  ? g_strdup(word)
                                  : g_shell_quote(word);
    g_string_append_printf(line, " %s", quoted);
}

static void add_option(GString *line, const char *name, const char *value) {
    if (!value)
        return;
    add_word(line, name);
    add_word(line, value);
}

/* Values that are not a runtime's settings may be secrets, so the command takes them from the shell: under
 * another name where `rivals`, the head's, hold a different value. */
static void add_environment(GString *line, const char *name, char **entries, char **rivals) {
    for (; entries && *entries; entries++) {
        g_autofree char *variable = g_strndup(*entries, strcspn(*entries, "="));
        const char *rival = g_environ_getenv(rivals, variable);
        const char *prefix = rival && !g_str_equal(rival, *entries + strlen(variable) + 1) ? "BASE_" : "";
        if (is_runtime_setting(*entries))
            add_option(line, name, *entries);
        else if (g_regex_match_simple("^\\w+=", *entries, G_REGEX_RAW, 0))
            g_string_append_printf(line, " %s \"%s=$%s%s\"", name, variable, prefix, variable);
    }
}

static void add_sides(GString *line, const Options *options, const Request *request) {
    static const char *const NAMES[SIDE_COUNT][3] = {{"--base-env", "--base-options", "--base-device"},
                                                     {"--head-env", "--head-options", "--head-device"}};
    guint named = g_strv_length(options->arguments);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Tree *tree = request->sides[side].tree;
        if (tree->scratch || side < named)
            add_word(line, tree->scratch ? tree->commit : options->arguments[side]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++) {
        add_environment(line, NAMES[side][0], options->environment[side],
                        side == SIDE_BASE ? options->environment[SIDE_HEAD] : NULL);
        add_option(line, NAMES[side][1], options->side_options[side]);
        add_option(line, NAMES[side][2], options->side_device[side]);
    }
    if (options->suite_from != SUITE_FROM_EACH)
        add_option(line, "--suite-from", options->suite_from == SUITE_FROM_BASE ? "base" : "head");
}

/* `check` sees the working tree alone, with its own suite and no base to be held to. */
static gboolean takes_sides(const Check *check, const Options *options, const Request *request) {
    const char *root = request->sides[SIDE_HEAD].tree->root;
    return check->side == SIDE_BASE || check_count_faults(check, REASON_UNLIKE_BASE) ||
           g_strv_length(options->arguments) > 1 || options->suite_from == SUITE_FROM_BASE ||
           options->environment[SIDE_HEAD] || options->side_options[SIDE_HEAD] ||
           options->side_device[SIDE_HEAD] || !suite_exists(&(SuiteSource){root, root, request->suites});
}

static void add_command(GString *line, const Check *check, const Options *options, const Request *request) {
    if (request->kind == RUN_COMPARE && takes_sides(check, options, request)) {
        add_word(line, "compare");
        add_sides(line, options, request);
    } else if (is_load_name(check->name) || check_count_faults(check, REASON_ERROR_WHILE_TIMED) ||
               check_count_faults(check, REASON_UNLIKE_CHECKED)) {
        add_word(line, "run");
    } else {
        add_word(line, "check");
        return;
    }
    /* These two store their run, and the default place may not be writable. */
    add_option(line, "--db", options->db);
    if (is_load_name(check->name) && options->cold)
        add_word(line, "--cold");
}

static char *repeat_command(const Check *check, const Options *options, const Request *request) {
    GString *line = g_string_new("clgauge");
    add_command(line, check, options, request);
    for (char **suite = options->suites; *suite; suite++)
        if (options->suites[1] || !g_str_equal(*suite, "bench"))
            add_option(line, "--suite", *suite);
    for (char **axis = options->axes; axis && *axis; axis++)
        add_option(line, "--axis", *axis);
    add_option(line, "--device", options->device);
    if (options->deep)
        add_word(line, "--deep");
    if (options->timeout_s != DEFAULT_TIMEOUT_S)
        g_string_append_printf(line, " --timeout %g", options->timeout_s);
    add_option(line, "--build", options->build);
    add_option(line, options->program ? "--" : "--filter",
               options->program ? options->program[0] : check->name);
    for (guint i = 1; options->program && options->program[i]; i++)
        add_word(line, options->program[i]);
    return g_string_free(line, FALSE);
}

void repeat_attach(Run *run, const Options *options, const Request *request) {
    for (guint i = 0; i < run->checks->len; i++) {
        Check *check = run->checks->pdata[i];
        if (check->faults->len || check->status == STATUS_FAILED)
            check->repeat = repeat_command(check, options, request);
    }
}
