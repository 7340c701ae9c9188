/* Keeps one comment per key on a pull request, about the newest commit that was measured. */
#pragma once

#include "forge/pull.h"

/* This is GitHub's limit, less room for the marker. GitHub counts characters, so bytes are safe. */
enum { POST_LONGEST_BODY = 65536 - 512 };

typedef struct {
    const char *body;
    const char *key;        /* any text: comments with different keys leave each other alone */
    const char *author;     /* the login that the token comments as; NULL to find out */
    const char *commit;     /* the one that was measured, often a merge commit; may be NULL */
    const char *started_at; /* when the run started, in ISO 8601; NULL means now */
} Post;

typedef enum { POST_FAILED, POST_CREATED, POST_UPDATED, POST_OUTDATED } PostOutcome;

/* `pull` must have its number. POST_OUTDATED leaves a newer run's comment as it is. */
PostOutcome post_comment(const Github *github, const Pull *pull, const Post *post, GError **error);
