/* Finds the pull request to comment on, from options and the CI's environment but never from a report. */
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

/* Asks GitHub for the number if it is unknown. It stays 0 if no open pull request has that head. */
gboolean pull_find_number(Pull *pull, const Github *github, GError **error);

/* Returns the borrowed `head.sha` of a pull request as GitHub describes it, or NULL. */
const char *pull_head_commit(const json_t *description);

/* Returns the URL of the workflow run that measured, or NULL outside Actions. The caller frees it. */
char *pull_workflow_url(void);
