#include "model/verdict.h"

#include <stddef.h>

const char *const VERDICT_NAMES[] = {"measured", "faster", "slower",  "same",     "unsure", "added",
                                     "removed",  "failed", "skipped", "unpaired", NULL};
