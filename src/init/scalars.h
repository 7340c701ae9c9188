/* Guesses at the arguments that are passed by value. */
#pragma once

#include "init/guess.h"

/* Sets the value of a slot that has its name, type and lanes. `fields` are those of a struct, else NULL. */
void scalar_guess(Slot *slot, const char *fields, const char *body);

/* The type that all of a struct's fields have. */
gboolean scalar_common_type(const char *fields, ElementType *type);
