/* Guesses at the values of scalars, vectors and structs. */
#pragma once

#include "init/guess.h"

/* Returns the Lua for the value of a slot or, for a buffer of structs, its fill. The caller frees it. */
char *scalar_guess(const Guess *guess, const Slot *slot);
