/* Replaces a fault's general cause where the arguments of a launch show a likelier one. */
#pragma once

#include "model/check.h"

/* `calls` has one for each of the plan's steps. */
void causes_from_arguments(Check *check, const GPtrArray *calls);
