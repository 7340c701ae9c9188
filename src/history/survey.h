/* What can be measured at one commit, and what that depends on. It needs no device. */
#pragma once

#include "git/log.h"
#include "git/tree.h"
#include "suite/suite.h"

typedef enum { UNIT_BENCHMARK, UNIT_CHECK, UNIT_COMMAND, UNIT_LOAD, UNIT_COLD_LOAD } UnitKind;

/* The least that a filter can ask to have run. It gives the row of its name; a command gives more. */
typedef struct {
    const char *name;
    UnitKind kind;
    Plan *plan;    /* of a benchmark or check that has no problem */
    char *problem; /* why it cannot run at this commit, or NULL */
} Unit;

typedef struct {
    Tree *tree;
    const Tree *suite_tree; /* `tree`, or the one that lends its suite */
    char *problem;          /* why the suite does not load, or NULL */
    GPtrArray *units;       /* Unit */
    /* The survey's own: */
    Suite *suite;
    char *suite_digest, *mentions_digest; /* the second is NULL where callbacks could read any file */
    GHashTable *by_name, *watched;
} Survey;

typedef struct {
    const char *const *suites, *const *axes;
    const Tree *lender; /* for commits that have no suite; it must outlive the surveys. May be NULL */
    gboolean always_borrows, with_checks, with_cold;
} SurveyOrder;

/* Checks the commit out and reads its suite. A mistake in that is a problem, not an error. The caller owns a
 * reference. */
Survey *survey_new(const char *commit, const SurveyOrder *order, GError **error);
Survey *survey_ref(Survey *survey);
void survey_unref(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_unref)

/* The unit that gives the row of that name, or NULL. */
const Unit *survey_find(const Survey *survey, const char *row);

/* Whether a commit that differs by these (Touch) could have another survey. It errs towards yes. */
gboolean survey_is_touched(const Survey *survey, const GArray *touches);

/* Whether both would time the same thing for the unit of that name. */
gboolean survey_same_work(const Survey *base, const Survey *head, const char *name);
/* Whether they would also hold it to the same promises, so that it fails in both or in neither. */
gboolean survey_same_outcome(const Survey *base, const Survey *head, const char *name);
gboolean survey_same_benchmarks(const Survey *base, const Survey *head);
