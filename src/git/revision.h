/* From names to commits, in the repository around the current directory. The caller frees what is returned.
 */
#pragma once

#include "git/git.h"

/* The full hash of the commit that `name` stands for. A branch that only origin has is found too. */
char *revision_resolve(const Repository *repository, const char *name, GError **error);

/* The full hash of HEAD's merge base with the default branch, whose name goes to `branch`. */
char *revision_merge_base(const Repository *repository, char **branch, GError **error);
