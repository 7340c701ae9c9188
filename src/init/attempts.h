/* Tries guesses with the real checker, and revises those that fault. */
#pragma once

#include "init/guess.h"
#include "init/survey.h"

/* Settles each Guess for the file at the absolute `path`, on the request's device. */
gboolean attempts_settle(GPtrArray *guesses, const char *path, const KernelFile *file, const Request *request,
                         GError **error);
