/* Guesses the argument for one parameter, from its type and from how the kernel uses it. */
#pragma once

#include "init/guess.h"

/* `parameter` is one of outline_kernels(). Where a suite cannot give it, this leaves the kernel out. */
void slots_add(Guess *guess, Types *types, const json_t *parameter);
