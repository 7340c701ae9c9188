/* One commit's catalog, and the files that it depends on. It needs no device. */
#pragma once

#include "catalog/catalog.h"
#include "git/log.h"

typedef struct {
    Tree *tree;
    Request request;  /* for that tree alone; it names the tree that lends the suite */
    Catalog *catalog; /* planned in full; NULL where the suite does not load */
    char *problem;    /* why not */
    /* Private: */
    char *suite_digest, *mentions_digest; /* the second is NULL where callbacks could read any file */
    GHashTable *watched;
} Survey;

/* Checks the commit out and reads its suite, as `settings` say. A mistake in that is a problem, not an error.
 * `lender` has the suite for commits with none, and must outlive the survey. The caller owns a reference. */
Survey *survey_new(const char *commit, const Request *settings, const Tree *lender, GError **error);
Survey *survey_ref(Survey *survey);
void survey_unref(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_unref)

static inline const char *unit_problem(const Unit *unit) {
    return unit->versions[SIDE_HEAD].problem;
}

/* Whether a commit that differs by these (Touch) could have another survey. It errs towards yes. */
gboolean survey_is_touched(const Survey *survey, const GArray *touches);
/* Whether both would time the same thing for the unit of that name. */
gboolean survey_same_work(const Survey *base, const Survey *head, const char *name);
/* Whether they would also hold it to the same promises, so that it fails in both or in neither. */
gboolean survey_same_outcome(const Survey *base, const Survey *head, const char *name);
