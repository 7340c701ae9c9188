/* A guess at how one kernel is launched: guess.c makes the first, revise.c the next. */
#pragma once

#include "model/check.h"
#include "model/plan.h"

/* How many items a buffer has. From EXTENT_CELLS on, each is the next one to try after an overrun. */
typedef enum {
    EXTENT_ONE,
    EXTENT_GROUPS,
    EXTENT_TABLE,
    EXTENT_CELLS,
    EXTENT_ONE_MORE,
    EXTENT_TWICE,
    EXTENT_THRICE,
    EXTENT_FOURFOLD,
    EXTENT_SIXTEENFOLD,
    EXTENT_WIDEST,
} Extent;

typedef enum {
    CONTENT_RANDOM,
    CONTENT_ZERO,
    CONTENT_INDICES,
    CONTENT_OFFSETS,
} Content;

typedef enum { SLOT_BUFFER, SLOT_LOCAL, SLOT_VALUE } SlotKind;

/* A slot holds the guess for one of the kernel's arguments. */
typedef struct {
    SlotKind kind;
    const char *name; /* borrowed from the outline */
    ElementType type;
    size_t lanes; /* elements in one item */
    BufferRole role;
    Extent extent;
    Content content;
    char *value;        /* Lua, for SLOT_VALUE */
    const char *reason; /* static: why that value, or what fault changed the buffer; may be NULL */
} Slot;

enum { GUESS_SIZES = 2 };

typedef struct {
    const char *kernel; /* borrowed from the outline */
    char *name;         /* of the benchmark */
    char *unsupported;  /* why the kernel is left out, or NULL */
    GArray *slots;      /* Slot */
    guint dimensions;   /* of the range */
    guint rank;         /* of the data, which has n^rank cells */
    gboolean is_heavy;  /* a work-item loops over n */
    size_t sizes[GUESS_SIZES];
    size_t workgroup[3];
    gboolean requires_workgroup, minds_workgroup, is_regrouped;
    guint fallbacks; /* how many other work-group sizes revise.c has tried */
    gboolean settled;
    char *problem; /* once settled: why it does not pass, or NULL */
} Guess;

/* `kernel` is one of outline_kernels(), and must outlive the guess, which the caller owns. */
Guess *guess_new(const json_t *kernel, const char *text);
void guess_free(void *data);

/* Changes the guess to avoid the faults of a check at size `n`. Returns FALSE if it has no idea left. */
gboolean guess_revise(Guess *guess, const Check *check, size_t n);

static inline Slot *guess_slot(const Guess *guess, guint position) {
    return &g_array_index(guess->slots, Slot, position);
}

static inline size_t guess_group_items(const Guess *guess) {
    return guess->workgroup[0] * guess->workgroup[1] * guess->workgroup[2];
}
