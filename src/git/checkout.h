/* Writes the files of a commit, and of its submodules, somewhere else than the user's checkout. */
#pragma once

#include "git/git.h"
#include "support/scratch.h"

/* Returns the folder within `scratch` that holds the files. The caller frees the path. */
char *checkout_commit(const Repository *repository, const char *commit, const Scratch *scratch,
                      GError **error);
