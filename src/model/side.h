/* The two sides of a comparison. A plain run has a head only. */
#pragma once

typedef enum { SIDE_BASE, SIDE_HEAD, SIDE_COUNT } Side;
extern const char *const SIDE_NAMES[];

static inline Side other_side(Side side) {
    return side == SIDE_BASE ? SIDE_HEAD : SIDE_BASE;
}
