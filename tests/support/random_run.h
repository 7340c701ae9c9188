/* Runs in which every field has an arbitrary value, to show that none is lost on the way. */
#pragma once

#include "store/store.h"

/* The same run for the same seed, which it records. It has no key. The caller owns it. */
Run *random_run(guint32 seed);

/* Compares all but the id and the key. With LOAD_SUMMARIES, `b` must have no raw samples. */
void assert_same_run(const Run *a, const Run *b, LoadDepth depth);
