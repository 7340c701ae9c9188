#include "worker/check/pattern.h"

#include <string.h>

/* The two most significant bytes of a float of each size, and every byte of an integer. */
typedef struct {
    guint16 float16, float32, float64;
    guint8 integer;
} Colour;

/* The NaNs are signalling ones, which arithmetic changes: y[i] += x does not pass for unwritten. */
static const Colour POISONS[] = {
    [PALETTE_NAN] = {0x7ca0, 0x7fa5, 0x7ff2, 0xa0},
    [PALETTE_HIGH] = {0x7b50, 0x715a, 0x715a, 0x50},
    [PALETTE_LOW] = {0xfb00, 0xf10b, 0xf10b, 0x01},
};

/* The finite ones are small enough to change when something is added to them. */
static const Colour CANARIES[] = {
    [PALETTE_NAN] = {0x7fc0, 0x7fdc, 0x7ffc, 0xc1},
    [PALETTE_HIGH] = {0x4a60, 0x42f6, 0x405e, 0x61},
    [PALETTE_LOW] = {0xca20, 0xc2e2, 0xc052, 0x21},
};

static guint64 repeated(const Buffer *buffer, const Colour *colour) {
    const ElementInfo *type = &ELEMENTS[buffer->layout->type];
    guint64 shade = buffer->position % 14;
    guint64 bytes = (colour->integer + shade) * 0x0101010101010101U;
    if (!type->is_float)
        return bytes;
    if (type->size == 2)
        return (colour->float16 + shade) * 0x0001000100010001U;
    if (type->size == 4)
        return ((guint64)colour->float32 << 16 | bytes >> 48) * 0x0000000100000001U;
    return (guint64)colour->float64 << 48 | bytes >> 16;
}

guint64 pattern_poison(const Buffer *buffer, Palette palette) {
    if (palette == PALETTE_LOW && !ELEMENTS[buffer->layout->type].is_float)
        return 0;
    return repeated(buffer, &POISONS[palette]);
}

guint64 pattern_canary(const Buffer *buffer, Palette palette) {
    return repeated(buffer, &CANARIES[palette]);
}

void pattern_fill(void *memory, size_t size, guint64 pattern) {
    char *bytes = memory;
    size_t whole = size / sizeof pattern * sizeof pattern;
    for (size_t i = 0; i < whole; i += sizeof pattern)
        memcpy(bytes + i, &pattern, sizeof pattern);
    memcpy(bytes + whole, &pattern, size - whole);
}
