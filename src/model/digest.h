/* The one digest of a plan: plans with equal digests launch the very same work. */
#pragma once

#include "model/plan.h"

/* Adds to the checksum whatever decides the fill's contents. */
typedef void FillDigester(GChecksum *checksum, Fill *fill, const Buffer *buffer);

/* Programs, buffers, fills, launches and arguments count. Names and promises do not, since they take no time.
 * The caller frees the text. */
char *plan_digest(const Plan *plan, FillDigester *add_fill);
