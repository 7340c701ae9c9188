/* The poison that unwritten buffers start with, and the canaries around all buffers. */
#pragma once

#include "model/plan.h"

/* Runs differ in their palette. Between them, min, max, sums and products of a poisoned element all change.
 */
typedef enum {
    PALETTE_NAN,  /* NaN, or a negative integer */
    PALETTE_HIGH, /* large and positive */
    PALETTE_LOW,  /* large and negative, or an integer of 0 */
} Palette;

/* The size of what a pattern repeats: one number, or one byte for a struct whose numbers differ in type. */
static inline size_t pattern_size(const Buffer *buffer) {
    return ELEMENTS[buffer->layout->type].size;
}

/* That much, repeated through eight bytes. Patterns differ from buffer to buffer, so that one that is
 * copied from another buffer is not taken for untouched. */
guint64 pattern_poison(const Buffer *buffer, Palette palette);
guint64 pattern_canary(const Buffer *buffer, Palette palette);

/* `size` is a multiple of pattern_size(). */
void pattern_fill(void *memory, size_t size, guint64 pattern);
