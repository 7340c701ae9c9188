/* The kinds of fault, which suites name and checks find. */
#pragma once

#include <stddef.h>

typedef enum {
    FAULT_OUT_OF_BOUNDS,
    FAULT_UNWRITTEN,
    FAULT_WRONG_VALUE,
    FAULT_INPUT_MODIFIED,
    FAULT_UNINITIALIZED,
    FAULT_RACE,
    FAULT_BARRIER_DIVERGENCE,
    FAULT_LOCAL_MEMORY_SIZE,
    FAULT_CRASH,
    FAULT_TIMEOUT,
    FAULT_BUILD,
    FAULT_LAUNCH,
    FAULT_UNDEFINED,
    FAULT_KIND_COUNT
} FaultKind;

/* NULL-terminated, like every list of names. */
static const char *const FAULT_KIND_NAMES[] = {"out-of-bounds",
                                               "unwritten",
                                               "wrong-value",
                                               "input-modified",
                                               "uninitialized",
                                               "race",
                                               "barrier-divergence",
                                               "local-memory-size",
                                               "crash",
                                               "timeout",
                                               "build",
                                               "launch",
                                               "undefined",
                                               NULL};
