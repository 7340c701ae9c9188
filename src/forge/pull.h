/* Which pull request to comment on. It comes from options and from the CI's environment, never a report. */
#pragma once

#include "forge/github.h"

typedef struct {
    char *repo;    /* OWNER/NAME */
    gint64 number; /* 0 until it is known */
    char *commit;  /* the head commit that the workflow ran for; may be NULL */
    char *branch;  /* OWNER:BRANCH, where only a workflow_run event tells of the pull request; else NULL */
} Pull;

/* `repo` (or NULL) and `number` (or 0) overrule the environment. The caller owns the result. */
Pull *pull_from_environment(const char *repo, gint64 number, GError **error);
void pull_free(Pull *pull);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pull, pull_free)

/* Asks for the number where it is unknown. It stays 0 if no open pull request has that head any more. */
gboolean pull_find_number(Pull *pull, const Github *github, GError **error);

/* The `head.sha` of a pull request as GitHub describes it, borrowed; may be NULL. */
const char *pull_head_commit(const json_t *description);

/* The page of the workflow run that measured, which lists its artifacts; NULL outside GitHub Actions. The
 * caller frees it. */
char *pull_workflow_url(void);
