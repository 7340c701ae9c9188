/* Where commits are measured: one device, the user's settings, and the last few checkouts. */
#pragma once

#include "history/survey.h"
#include "store/history.h"

typedef struct {
    Request request; /* the settings, with no tree */
    Store *store;
    Origin origin;
    Survey *newest;
    /* The newest commit decides whether a text is a whole name, so that it means the same all along. */
    Filter *filter;
    /* The lab's own: */

    Tree *lender;
    GQueue surveys;
    json_t *device;
    char *hardware;
} Lab;

/* For the commits from `oldest` to `newest`. It borrows the store, and what the request points to. */
Lab *lab_new(const Request *request, Store *store, const char *oldest, const char *newest,
             gboolean with_checks, GError **error);
void lab_free(Lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lab, lab_free)

/* The caller owns a reference, and drops it before the lab. */
Survey *lab_survey(Lab *lab, const char *commit, GError **error);

/* Whether the filters and the shard take the unit of that row, which need not exist at every commit. */
gboolean lab_wants(const Lab *lab, const char *row);
/* The same for any row that the unit may give. */
gboolean lab_wants_unit(const Lab *lab, const Unit *unit);

/* Checks the named units, and perhaps others, and, if `timed`, times them and stores the run, which the
 * caller owns. `base` may be NULL. With no `names`, it takes the cases that the filters choose and that have
 * changed. Where a mistake in a commit's suite stops it, the error is ERROR_BUILD. */
Run *lab_run(Lab *lab, const Survey *base, const Survey *head, const char *const *names, gboolean timed,
             GError **error);
