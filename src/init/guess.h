/* A guess at how one kernel is launched: guess.c makes the first, revise.c the next. */
#pragma once

#include "init/survey.h"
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
    CONTENT_FEW, /* small integers, which may choose among a few things */
    CONTENT_ZERO,
    CONTENT_INDICES,
    CONTENT_OFFSETS,
} Content;

typedef enum { SLOT_BUFFER, SLOT_LOCAL, SLOT_VALUE } SlotKind;

/* A slot holds the guess for one of the kernel's arguments. */
typedef struct {
    SlotKind kind;
    const char *name;           /* borrowed from the outline */
    const Type *type;           /* of its value, its items or its pixels; NULL for a sampler */
    size_t size;                /* of that type */
    gboolean is_opaque;         /* it is a struct that could not be read, and is given as bytes */
    const ImageKindInfo *image; /* NULL unless the buffer is one */
    guint channels;             /* of an image */
    BufferRole role;
    gboolean must_change; /* the kernel's text only ever assigns to it */
    Extent extent;
    Content content;
    char *value;        /* Lua, for a value or for the fill of structs; else NULL */
    const char *reason; /* static: why that value, or what fault changed the buffer; may be NULL */
} Slot;

enum { GUESS_SIZES = 2, GUESS_ALTERNATIVES = 3 };

/* A value that stands for the longest side of the work-group. */
#define GROUP_SIDE "group"

typedef struct {
    const char *kernel; /* borrowed from the outline */
    char *name;         /* of the benchmark */
    char *body;         /* the kernel's statements */
    guint alternative;  /* which values its scalars and integer inputs have; 0 are the likeliest */
    GArray *slots;      /* Slot */
    guint dimensions;   /* of the range */
    guint rank;         /* of the data, which has n^rank cells */
    gboolean is_heavy;  /* a work-item loops over n */
    size_t sizes[GUESS_SIZES];
    size_t workgroup[3];
    guint local_items; /* that each `local` pointer has for each work-item */
    gboolean requires_workgroup, minds_workgroup, is_regrouped, has_more_local;
    guint fallbacks;      /* how many other work-group sizes revise.c has tried */
    gboolean is_left_out; /* no case can be written for it */
    gboolean is_doubted;  /* it has failed, so the larger size waits until the smaller passes */
    gboolean is_hopeless; /* other scalars would not help */
    gboolean settled;
    Problem *problem; /* once settled: why it does not pass, or NULL */
} Guess;

/* `kernel` is one of the file's, which must outlive the guess. The caller owns the guess. */
Guess *guess_new(const KernelFile *file, const json_t *kernel, const char *name, guint alternative);
void guess_free(void *data);

/* Changes the guess to avoid the faults of a check at size `n`. Returns FALSE if it has no idea left. */
gboolean guess_revise(Guess *guess, const Check *check, size_t n);

/* Returns the buffer of that name, or NULL. */
Slot *guess_buffer_named(const Guess *guess, const char *name);

static inline Slot *guess_slot(const Guess *guess, guint position) {
    return &g_array_index(guess->slots, Slot, position);
}

static inline size_t guess_group_items(const Guess *guess) {
    return guess->workgroup[0] * guess->workgroup[1] * guess->workgroup[2];
}
