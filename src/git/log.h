/* Lists a branch's first parents, and what each commit changed. The caller owns what is returned. */
#pragma once

#include "git/git.h"
#include "model/history.h"

/* Lists the commit `tip` and all its first parents, oldest first. */
GPtrArray *log_line(const char *tip, GError **error);

/* Counts the commits in log_line(tip) that are neither `base` nor its ancestors. */
gboolean log_count(const char *base, const char *tip, guint *count, GError **error);

typedef enum {
    TOUCH_EDITED, /* a plain file's contents or mode changed */
    TOUCH_LISTED, /* a plain file was added or deleted */
    TOUCH_OTHER,  /* a symbolic link or a submodule */
} TouchKind;

typedef struct {
    TouchKind kind;
    char *path; /* relative to the repository's top */
} Touch;

/* Returns an array of Touch, one for each path that differs between the two commits. */
GArray *log_touches(const char *base, const char *head, GError **error);
