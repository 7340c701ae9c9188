/* Writes guesses as a suite for people to read and edit. */
#pragma once

#include "init/guess.h"
#include "init/survey.h"

/* `path` is the kernels' file as the suite is to name it. The caller frees the text. */
char *compose_suite(const char *path, const KernelFile *file, const GPtrArray *guesses);
