/* Finds commits in the repository around the current directory. The caller frees what is returned. */
#pragma once

#include "git/git.h"

/* Returns the full hash that `name` stands for. It also finds a branch that only origin has. */
char *revision_resolve(const Repository *repository, const char *name, GError **error);

/* Returns the full hash of HEAD's merge base with the default branch, whose name goes to `branch`. */
char *revision_merge_base(const Repository *repository, char **branch, GError **error);
