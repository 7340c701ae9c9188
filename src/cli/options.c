#include "cli/options.h"

#include <math.h>
#include <string.h>

#include "support/error.h"
#include "support/names.h"

static const char *const SUITE_FROM_NAMES[] = {"each", "base", "head", NULL};
static const char *const FAIL_ON_NAMES[] = {"slower", "fault", "never", "review", NULL};

#define AT(field) offsetof(Options, field)

const Option OPTIONS[] = {
    {"suite", GROUP_SUITE_PATH, OPTION_LIST, AT(suites), "PATH",
     "A suite, or a folder of them, relative to the side's root; repeatable", .fallback = "bench"},
    {"suite-from", GROUP_VERDICT, OPTION_CHOICE, AT(suite_from), "SIDE", "Whose suite both sides use", "each",
     .choices = SUITE_FROM_NAMES},
    {"build", GROUP_SUITE_PATH, OPTION_TEXT, AT(build), "LINE",
     .help =
         "A shell line that makes PROGRAM, or the files that the suite needs; run once in each side's tree"},
    {"filter", GROUP_FILTER, OPTION_LIST, AT(filters), "TEXT",
     .help = "Only the row of that name, else those whose name contains it; repeatable"},
    {"axis", GROUP_SUITE, OPTION_SETTING, AT(axes), "NAME=V1,V2",
     .help = "These values in place of an axis's own, as in n=1000,2^20; repeatable"},
    {"define", GROUP_INIT, OPTION_SETTING, AT(defines), "NAME=VALUE",
     .help = "A macro that the kernels need, in place of a guess; repeatable"},
    {"options", GROUP_INIT, OPTION_TEXT, AT(build_options), "OPTIONS",
     .help = "OpenCL build options that the kernels need, as in \"-I include -cl-std=CL2.0\""},
    {"prelude", GROUP_INIT, OPTION_LIST, AT(preludes), "FILE",
     .help = "A file that your program puts before each file of kernels; repeatable"},
    {"workflow", GROUP_INIT, OPTION_FLAG, AT(workflow),
     .help = "Also write a GitHub workflow that comments on each pull request"},
    {"shard", GROUP_SHARD, OPTION_TEXT, AT(shard), "I/N",
     .help = "Only the I-th of N parts of the rows, from 1"},
    {"device", GROUP_DEVICE_SPEC, OPTION_TEXT, AT(device), "SPEC",
     .help = "An index from `clgauge devices`, cpu, gpu, or part of a name (default: the first GPU, else the "
             "first device; for history, all)"},
    {"timeout", GROUP_TIMEOUT, OPTION_NUMBER, AT(timeout_s), "SECONDS",
     "The longest that one kernel build or launch may take", G_STRINGIFY(DEFAULT_TIMEOUT_S), .least = 0.001,
     .most = 1e6},
    {"deep", GROUP_DEEP, OPTION_FLAG, AT(deep),
     .help = "Simulate all of every case, not just the edges of some"},
    {"cold", GROUP_COLD, OPTION_FLAG, AT(cold), .help = "Add the row time_to_load/cold"},
    {"evict-cache", GROUP_TIMING, OPTION_FLAG, AT(evict),
     .help = "Evict the device's caches before each sample"},
    {"budget", GROUP_TIMING, OPTION_NUMBER, AT(budget_s), "SECONDS",
     "The measuring time to stay within (default: grows with the number of rows)", .least = 0.001,
     .most = 1e6},
    {"seed", GROUP_TIMING, OPTION_WHOLE, AT(seed), "N",
     "The seed for the order of rows and pairs (default: random)", .most = G_MAXUINT32},
    {"metric", GROUP_METRIC, OPTION_CHOICE, AT(metric), "METRIC",
     "What the table shows and the verdicts follow (default: device; for a stored run, its own)",
     .choices = METRIC_NAMES},
    {"threshold", GROUP_VERDICT, OPTION_NUMBER, AT(threshold_pct), "PCT",
     "The smallest change that counts (default: 2; 5 for whole processes, and for sides in separate ones)",
     .least = 0.001, .most = 1e6},
    {"fail-on", GROUP_STATUS, OPTION_CHOICE, AT(fail_on), "WHAT",
     "What makes the exit status 1 (default: slower, or for track fault; review includes slower, and that "
     "includes fault)",
     .choices = FAIL_ON_NAMES},
    {"base-env", GROUP_SIDES, OPTION_SETTING, AT(environment[SIDE_BASE]), "K=V",
     .help = "A variable of the base's environment; repeatable"},
    {"head-env", GROUP_SIDES, OPTION_SETTING, AT(environment[SIDE_HEAD]), "K=V",
     .help = "A variable of the head's environment; repeatable"},
    {"base-options", GROUP_SIDES, OPTION_TEXT, AT(side_options[SIDE_BASE]), "OPTIONS",
     .help = "Extra OpenCL build options of the base"},
    {"head-options", GROUP_SIDES, OPTION_TEXT, AT(side_options[SIDE_HEAD]), "OPTIONS",
     .help = "Extra OpenCL build options of the head"},
    {"base-device", GROUP_SIDES, OPTION_TEXT, AT(side_device[SIDE_BASE]), "SPEC",
     .help = "The base's device, in place of --device"},
    {"head-device", GROUP_SIDES, OPTION_TEXT, AT(side_device[SIDE_HEAD]), "SPEC",
     .help = "The head's device, in place of --device"},
    {"db", GROUP_STORE, OPTION_TEXT, AT(db), "FILE",
     .help = "The SQLite database (default: results/clgauge.db in the working tree's root)"},
    {"format", GROUP_FORMAT, OPTION_CHOICE, AT(format), "FORMAT", "The form of the output", "text",
     .choices = FORMAT_NAMES},
    {"output", GROUP_OUTPUT, OPTION_TEXT, AT(output), "PATH",
     .help = "A file in place of standard output; for plot, a folder (default: plots)"},
    {"keep", GROUP_PRUNE, OPTION_WHOLE, AT(keep), "N", "How many of the newest runs keep their raw samples",
     "20", .most = G_MAXINT32},
    {"plots", GROUP_HISTORY, OPTION_TEXT, AT(plots), "FOLDER",
     .help = "Also draw each series into this folder"},
    {"repo", GROUP_COMMENT, OPTION_TEXT, AT(repo), "OWNER/NAME",
     .help = "The repository (default: from the CI's environment)"},
    {"pr", GROUP_COMMENT, OPTION_WHOLE, AT(pr), "N", "The pull request (default: from the CI's environment)",
     .least = 1, .most = G_MAXINT32},
    {"from", GROUP_COMMENT, OPTION_TEXT, AT(from), "FILE.json",
     .help = "Post this report, which need not be trusted, in place of a stored run"},
    {"artifact-url", GROUP_COMMENT, OPTION_TEXT, AT(artifact_url), "URL",
     .help = "Where the graphs can be fetched"},
    {"key", GROUP_COMMENT, OPTION_TEXT, AT(key), "TEXT",
     .help = "The name of this job's comment (default: one comment per device and CI job)"},
    {"author", GROUP_COMMENT, OPTION_TEXT, AT(author), "LOGIN",
     .help = "Who the token comments as; needed for a GitHub App's, which cannot ask"},
    {"dry-run", GROUP_COMMENT, OPTION_FLAG, AT(dry_run), .help = "Print the comment, and post nothing"},
    {0},
};

static void *field_of(const Option *option, Options *options) {
    return (char *)options + option->offset;
}

static gboolean is_number(const Option *option) {
    return option->kind == OPTION_NUMBER || option->kind == OPTION_WHOLE;
}

static gboolean is_list(const Option *option) {
    return option->kind == OPTION_LIST || option->kind == OPTION_SETTING;
}

void options_init(Options *options) {
    *options = (Options){0};
    for (const Option *option = OPTIONS; option->name; option++) {
        if (is_number(option))
            *(double *)field_of(option, options) = NAN;
        else if (option->kind == OPTION_CHOICE)
            *(int *)field_of(option, options) = -1;
    }
}

void options_clear(Options *options) {
    for (const Option *option = OPTIONS; option->name; option++) {
        if (is_list(option))
            g_strfreev(*(char ***)field_of(option, options));
        else if (option->kind == OPTION_TEXT)
            g_free(*(char **)field_of(option, options));
    }
    g_strfreev(options->program);
    g_strfreev(options->arguments);
}

static gboolean is_given(const Option *option, Options *options) {
    void *field = field_of(option, options);
    if (is_number(option))
        return !isnan(*(double *)field);
    return option->kind == OPTION_CHOICE ? *(int *)field >= 0 : *(void **)field != NULL;
}

void options_default(Options *options) {
    for (const Option *option = OPTIONS; option->name; option++)
        if (option->fallback && !is_given(option, options))
            option_set(option, options, option->fallback, NULL);
}

static gboolean set_number(const Option *option, double *field, const char *text, GError **error) {
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    gboolean whole = option->kind == OPTION_WHOLE;
    end += g_str_equal(option->placeholder, "PCT") && *end == '%';
    if (end == text || *end || !(value >= option->least && value <= option->most) ||
        (whole && value != floor(value)))
        return fail(error, "--%s takes a %snumber from %.10g to %.10g%s, not \"%s\"", option->name,
                    whole ? "whole " : "", option->least, option->most,
                    !whole && strchr(text, ',') ? ", with a decimal point" : "", text);
    *field = value;
    return TRUE;
}

static gboolean set_choice(const Option *option, int *field, const char *text, GError **error) {
    *field = names_find(option->choices, text);
    if (*field >= 0)
        return TRUE;
    g_autofree char *all = g_strjoinv(", ", (char **)option->choices);
    const char *nearest = names_nearest(option->choices, text);
    return fail(error, "--%s takes one of %s, not \"%s\"%s%s%s", option->name, all, text,
                nearest ? "; did you mean " : "", nearest ? nearest : "", nearest ? "?" : "");
}

static void append(char ***list, const char *text) {
    guint length = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, length + 2);
    (*list)[length] = g_strdup(text);
    (*list)[length + 1] = NULL;
}

gboolean option_set(const Option *option, Options *options, const char *text, GError **error) {
    void *field = field_of(option, options);
    if (option->kind == OPTION_CHOICE)
        return set_choice(option, field, text, error);
    if (is_number(option))
        return set_number(option, field, text, error);
    if (option->kind == OPTION_SETTING && (!strchr(text, '=') || *text == '='))
        return fail(error, "--%s takes NAME=VALUE", option->name);
    if (option->kind == OPTION_FLAG) {
        *(gboolean *)field = TRUE;
    } else if (is_list(option)) {
        append(field, text);
    } else {
        g_free(*(char **)field);
        *(char **)field = g_strdup(text);
    }
    return TRUE;
}
