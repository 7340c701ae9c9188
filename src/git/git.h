/* Runs git so that it changes nothing of the user's and runs none of their hooks. */
#pragma once

#include <glib.h>

/* Where git runs. With no `git_dir` it finds the repository around `folder`, or around the current directory;
 * with one, `folder` is its work tree. */
typedef struct {
    const char *folder;
    const char *git_dir;
    const char *index; /* a file to use in place of the repository's index, or NULL */
} GitPlace;
#define GIT_HERE ((GitPlace){0})

/* Runs git with the arguments up to NULL, and returns its output, which the caller frees. */
char *git_run(GitPlace place, GError **error, ...) G_GNUC_NULL_TERMINATED;

/* Steps through the output of a command given -z, which ends with an empty record. */
const char *git_next_record(const char *record);

/* All paths are absolute. */
typedef struct {
    char *top; /* of the checkout; NULL where there is none */
    char *git_dir;
    char *common_dir; /* differs from git_dir in a linked worktree */
    gboolean is_shallow;
} Repository;

/* Opens the repository around the current directory. The caller owns it. */
Repository *repository_open(GError **error);
void repository_free(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_free)
