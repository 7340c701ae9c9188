/* Chooses the cases to simulate. A family is the cases of one declaration that launch the same kernels of the
 * same programs in the same groups. Thousands of its sizes teach no more than a few. */
#pragma once

#include "catalog/unit.h"

/* Marks the smallest cases of each family, padded ones and the largest, and every control. */
void choose_first_simulations(const GPtrArray *units);

/* After those are checked: marks and returns more cases of each family in which something was amiss. The
 * caller owns the array. */
GPtrArray *choose_further_simulations(const GPtrArray *units);
