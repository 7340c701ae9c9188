/* Writes guesses as a suite for people to read and edit. */
#pragma once

#include "init/guess.h"

/* The name of the suites that `init` only tries, and of the case in which a file is outlined. */
#define TRIAL_SUITE "trial.lua"
#define OUTLINE_CASE "outline"

/* `folder` is absolute, and where the suite is to lie. The caller frees the text that these return. */
char *compose_suite(const char *folder, const KernelFile *file, const GPtrArray *guesses);
/* The same for a suite whose one case only names the file's program. */
char *compose_outline(const char *folder, const KernelFile *file);

/* Takes the lines of a trial's suite out of a message, since they mean nothing to the user. */
char *compose_strip_places(const char *message);
