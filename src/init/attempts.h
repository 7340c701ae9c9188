/* Tries guesses with the real checker, and revises those that fail. */
#pragma once

#include "init/guess.h"

/* Returns a settled Guess for each kernel of a file that compiles. `names` is the set of the benchmarks'
 * names that are taken, and gets those of the guesses. The caller owns the list. */
GPtrArray *attempts_settle(const KernelFile *file, GHashTable *names);
