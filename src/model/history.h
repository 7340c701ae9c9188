/* What `track` finds: a line of commits, and for each row and device how its time moved at each of them. And
 * what `bisect` finds. */
#pragma once

#include "model/run.h"

typedef struct {
    char *hash; /* in full */
    char *date; /* the committer's, in ISO 8601 */
    char *subject;
} Commit;

/* An empty list of Commit, and a new last item for it. */
GPtrArray *commits_new(void);
void commits_add(GPtrArray *commits, const char *hash, const char *date, const char *subject);

static inline const Commit *commit_at(const GPtrArray *commits, int position) {
    return commits->pdata[position];
}

typedef enum {
    LINK_UNCHANGED, /* the row runs what it ran at the base, and was not measured */
    LINK_PAIRED,
    LINK_START,    /* timed, with nothing to compare with */
    LINK_WORKLOAD, /* timed, on other work than at the base */
    LINK_UNTIMED,  /* the verdict says why: failed, skipped or removed */
    LINK_ANCHOR,   /* paired with an old commit, beside the commit's own link */
} LinkKind;
extern const char *const LINK_KIND_NAMES[];

typedef struct {
    Verdict verdict;
    double median_ns;      /* at the commit */
    double growth, margin; /* log(its time / the base's), and half the 95% interval of that; else NAN */
} Figures;

/* All three may be NULL. */
typedef struct {
    char *host, *runtime, *driver;
} Machine;

enum { NO_BASE = -1 };

/* A row at one commit, under one metric. */
typedef struct {
    int position, base; /* on the line */
    LinkKind kind;
    Figures figures;
    const char *note;       /* may be NULL */
    const Machine *machine; /* equal ones have one address */
    gint64 run_id;          /* 0 where no run is stored for it */
} Link;

typedef struct {
    char *name, *device;
    Metric metric;
    GArray *links, *anchors; /* Link, oldest first */
} Trail;

/* It owns all that it points to. */
typedef struct {
    GPtrArray *commits; /* Commit: the line that was followed last, oldest first */
    GPtrArray *trails;  /* Trail: those with a link on the line */
    /* The oldest and the newest position with a link of any row and device; else NO_BASE. */
    int first_tracked, last_tracked;
    GHashTable *machines;
    GStringChunk *texts;
} History;

typedef enum {
    ANSWER_FOUND,
    ANSWER_NO_CHANGE,   /* the last commit is not worse than the first */
    ANSWER_HIDDEN,      /* it is one of several, since those before the first bad one cannot be measured */
    ANSWER_GRADUAL,     /* no commit accounts for most of the change */
    ANSWER_UNCONFIRMED, /* the fault did not show again */
} BisectAnswer;
extern const char *const ANSWER_NAMES[];

/* Its commits belong to the range. */
typedef struct {
    BisectAnswer answer;
    char *name;          /* of the row or case */
    char *fault;         /* its kind, or "skipped"; NULL where the row got slower */
    char *note;          /* the fault's message, or the phase that got slower; may be NULL */
    Figures whole, step; /* from the first commit to the last, and from the last good to the first bad */
    GPtrArray
        *suspects;  /* Commit: those after the last good one, up to the first bad; empty without a change */
    guint measured; /* commits */
} Bisection;
