/* Guesses at the arguments that are passed by value. */
#pragma once

#include "init/guess.h"

/* Sets the value of a slot that has its name, type and lanes. `fields` are those of a struct, else NULL. */
void scalar_guess(Slot *slot, const char *fields, const char *body);

/* Finds the type that all of a struct's fields share. Returns FALSE if they differ. */
gboolean scalar_common_type(const char *fields, ElementType *type);
