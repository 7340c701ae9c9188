/* Reads a side's Lua suites: the names of their cases at once, and each case's plan on demand. */
#pragma once

#include "model/plan.h"
#include "suite/command.h"

typedef struct Suite Suite;
typedef struct Overrides Overrides;

typedef struct {
    const char *root;         /* absolute: the side's tree, in which kernel() and read() find their files */
    const char *suite_root;   /* absolute: the tree with the Lua files; another than `root` where borrowed */
    const char *const *paths; /* files, or folders of *.lua, relative to `suite_root` unless absolute */
} SuiteSource;

/* Whether any of the paths holds a suite. */
gboolean suite_exists(const SuiteSource *source);

/* Runs the top level of each file. Paths that do not exist are passed over: the other side may have them. */
Suite *suite_load(const SuiteSource *source, GError **error);
typedef struct {
    const char *const *axes; /* NAME=V1,V2 texts that replace the values of axes; or NULL */
    /* Runs a line that the suite gives to build(). It is NULL where that has been done, as in a worker. */
    gboolean (*build)(void *state, const char *line, GError **error);
    void *state;
} SuiteSettings;

Suite *suite_load_with(const SuiteSource *source, SuiteSettings settings, GError **error);
/* Refuses a name or value among those `axes` that neither suite took. `other` may be NULL. */
gboolean suite_check_axes(const Suite *suite, const Suite *other, GError **error);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

typedef struct {
    char *name;
    gboolean is_benchmark;
    gboolean is_first; /* of its declaration's cases */
} SuiteCase;

/* SuiteCase, in the order of files (sorted by name), declarations and axes, the last axis running fastest.
 * Names are unique and valid UTF-8. They belong to the suite. */
const GPtrArray *suite_cases(const Suite *suite);
/* NULL where the suite has no such case. */
const SuiteCase *suite_find(const Suite *suite, const char *name);

/* SuiteCase, for each combination of each command{}. They are not among the cases above. */
const GPtrArray *suite_commands(const Suite *suite);
/* What one of suite_commands() runs, which the caller owns. */
CommandLine *suite_command_line(Suite *suite, const char *name, GError **error);

/* Runs the case's function anew and returns its plan, which the caller owns. A file that kernel() or read()
 * cannot find is G_FILE_ERROR_NOENT, which for a borrowed suite means that this side lacks the case. */
Plan *suite_plan(Suite *suite, const char *name, GError **error);
/* The same, but a buffer that stands for one of `base` under another name gets that one's random numbers. */
Plan *suite_plan_like(Suite *suite, const char *name, const Plan *base, GError **error);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* Hex SHA-256 of every Lua file and read() file used so far, with its path relative to the root. Two suites
 * with the same digest, asked for the same plans, describe the same work. The caller frees it. */
char *suite_digest(const Suite *suite);
