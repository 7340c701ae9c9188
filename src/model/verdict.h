/* What a row's samples say. */
#pragma once

typedef enum {
    VERDICT_NONE, /* a timed row of a plain run, where there is nothing to compare with */
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME,
    VERDICT_UNSURE,
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_FAILED,
    VERDICT_SKIPPED,
    VERDICT_UNPAIRED,
    VERDICT_COUNT
} Verdict;

extern const char *const VERDICT_NAMES[];
