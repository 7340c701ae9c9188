/* Finds the commit between two that made a row slower, or a case fail. */
#pragma once

#include "catalog/request.h"
#include "history/range.h"
#include "store/history.h"

typedef enum {
    ANSWER_FOUND,
    ANSWER_NO_CHANGE,   /* the last commit is not worse than the first */
    ANSWER_HIDDEN,      /* it is one of several, since those before the first bad one cannot be measured */
    ANSWER_GRADUAL,     /* no commit accounts for most of the change */
    ANSWER_UNCONFIRMED, /* the fault did not show again */
} Answer;
extern const char *const ANSWER_NAMES[];

/* Its commits belong to the range. */
typedef struct {
    Answer answer;
    char *name;          /* of the row or case */
    char *fault;         /* its kind, or "skipped"; NULL where the row got slower */
    char *note;          /* the fault's message, or the phase that got slower; may be NULL */
    Figures whole, step; /* from the first commit to the last, and from the last good to the first bad */
    GPtrArray
        *suspects;  /* Commit: those after the last good one, up to the first bad; empty without a change */
    guint measured; /* commits */
} Bisection;

/* Hears what each commit that had to be measured turned out to be: "good", "bad" or "skipped". */
typedef void BisectListener(const Commit *commit, const char *finding);

/* The request gives the settings and the filters. Timed pairs are stored. The caller owns the result. */
Bisection *bisect_range(const Request *request, Store *store, const Range *range, BisectListener *listen,
                        GError **error);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)
