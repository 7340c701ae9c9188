#include "model/fault_kind.h"

#include <stddef.h>

const char *const FAULT_KIND_NAMES[] = {
    "out-of-bounds",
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
    NULL,
};
