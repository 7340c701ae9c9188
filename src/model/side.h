/* The two sides of a comparison. A plain run has a head only. */
#pragma once

#include <stddef.h>

typedef enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT } Side;
static const char *const SIDE_NAMES[] = {"base", "head", NULL};

static inline Side other_side(Side side) {
    return side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
}
