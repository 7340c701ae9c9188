/* The one table of options, and what the command line sets through it. */
#pragma once

#include "catalog/request.h"
#include "report/format.h"

#define DEFAULT_TIMEOUT_S 60

typedef enum { FAIL_ON_SLOWER, FAIL_ON_FAULT, FAIL_ON_NEVER, FAIL_ON_REVIEW } FailOn;

typedef struct {
    /* Lists are NULL-terminated, and NULL where the option was not given. Choices are -1, and numbers NAN. */
    char **suites, **filters, **environment[SIDE_COUNT];
    char *device, *side_device[SIDE_COUNT], *side_options[SIDE_COUNT];
    char *db, *output, *shard;
    int suite_from, format, metric, fail_on;
    double threshold_pct, budget_s, timeout_s, seed;
    gboolean cold, deep, evict;
    char *repo, *from, *artifact_url, *key, *author;
    double pr;
    gboolean dry_run;
    char *build;
    char **program; /* what follows "--", for a command that takes a program; else NULL */
    double keep;
    char **axes, **defines, **preludes;
    char *build_options;
    gboolean workflow;
    char *plots;
    char **arguments; /* never NULL */
} Options;

/* Options come in groups, and a command takes whole groups. */
typedef enum {
    GROUP_FILTER = 1 << 22,
    GROUP_SUITE_PATH = 1 << 0,
    GROUP_SUITE = GROUP_SUITE_PATH | GROUP_FILTER, /* which cases */
    GROUP_DEVICE_SPEC = 1 << 24,
    GROUP_TIMEOUT = 1 << 1,
    GROUP_DEVICE = GROUP_DEVICE_SPEC | GROUP_TIMEOUT, /* where and for how long they may run */
    GROUP_TIMING = 1 << 2,                            /* how they are timed */
    GROUP_VERDICT = 1 << 3,                           /* how two sides are judged */
    GROUP_SIDES = 1 << 4,                             /* how two sides differ, beyond their files */
    GROUP_STORE = 1 << 5,
    GROUP_METRIC = 1 << 6,
    GROUP_FORMAT = 1 << 7,
    GROUP_OUTPUT = 1 << 8,
    GROUP_STATUS = 1 << 9,
    GROUP_DEEP = 1 << 10,
    GROUP_COLD = 1 << 11,
    GROUP_SHARD = 1 << 12,
    GROUP_COMMENT = 1 << 13,
    GROUP_INIT = 1 << 27,
    GROUP_PROGRAM = 1 << 20, /* "-- PROGRAM ARGS..." in place of a suite */
    GROUP_PRUNE = 1 << 23,
    GROUP_HISTORY = 1 << 21,
} OptionGroup;

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_LIST,
    OPTION_SETTING,
    OPTION_CHOICE,
    OPTION_NUMBER,
    OPTION_WHOLE
} OptionKind;

typedef struct {
    const char *name;
    OptionGroup group;
    OptionKind kind;
    size_t offset; /* in Options */
    const char *placeholder;
    const char *help;
    const char *fallback; /* the default, as it would be typed; may be NULL */
    const char *const *choices;
    double least, most;
} Option;

/* It ends with a row that has no name. */
extern const Option OPTIONS[];

void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Sets an option from the text that was typed for it. */
gboolean option_set(const Option *option, Options *options, const char *text, GError **error);
/* Marks every option as not given. */
void options_init(Options *options);
/* Gives the options that are still not given their defaults. */
void options_default(Options *options);
