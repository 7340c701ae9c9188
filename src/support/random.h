/* SplitMix64: seeded random numbers that are the same on every machine, and cheap enough to fill buffers. */
#pragma once

#include <glib.h>

/* Returns the number at `position` in the stream of `seed`. */
static inline guint64 random_at(guint64 seed, guint64 position) {
    guint64 z = seed + (position + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* Turns random bits into a number in [0, 1). */
static inline double random_unit(guint64 bits) {
    return (double)(gint64)(bits >> 11) * 0x1p-53;
}

/* Derives a seed from `seed` and `name`, so that each name has a stream of its own. */
static inline guint64 random_seed_for(guint64 seed, const char *name) {
    for (; *name; name++)
        seed = random_at(seed, (guchar)*name);
    return seed;
}
