/* A branch's line of first parents, and what each commit on it changed. The caller owns what is returned. */
#pragma once

#include "git/git.h"

typedef struct {
    char *hash; /* in full */
    char *date; /* the committer's, in ISO 8601 */
    char *subject;
} Commit;

/* An empty list of Commit, and a new last item for it. */
GPtrArray *commits_new(void);
void commits_add(GPtrArray *commits, const char *hash, const char *date, const char *subject);

/* The commit with that hash and all its first parents, oldest first. */
GPtrArray *log_line(const char *tip, GError **error);

/* How many commits of the line of `tip` are neither `base` nor its ancestors. */
gboolean log_count(const char *base, const char *tip, guint *count, GError **error);

typedef enum {
    TOUCH_EDITED, /* a plain file's contents or mode */
    TOUCH_LISTED, /* a plain file came or went */
    TOUCH_OTHER,  /* a symbolic link or a submodule */
} TouchKind;

typedef struct {
    TouchKind kind;
    char *path; /* relative to the repository's top */
} Touch;

/* An array of Touch: the differences between two commits. */
GArray *log_touches(const char *base, const char *head, GError **error);
