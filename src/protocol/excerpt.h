/* The part of a launch that the simulator runs, and the part of a buffer that it holds. The worker runs an
 * excerpt, and clgauge reads the reports against the same one. */
#pragma once

#include "model/plan.h"

typedef enum {
    SCOPE_ALL,   /* every work-group, as --deep asks */
    SCOPE_EDGES, /* the last group, the first and its neighbours, and more where groups are small */
    SCOPE_ITEMS, /* single work-items from both ends, for kernels that have no barrier and are slow */
    /* To find races Oclgrind takes 48 bytes for each byte of a buffer, so of large buffers it gets a window:
     * their starts with the first groups, and then their ends with the last. */
    SCOPE_FRONT,
    SCOPE_BACK,
} Scope;

/* What the simulator runs as one work-group. */
typedef struct {
    size_t group[3];
    size_t first_local_id[3];
} Piece;

typedef struct {
    size_t group_size[3]; /* the launch's, or one that its runtime might pick */
    size_t piece_size[3];
    GArray *pieces;    /* Piece; empty for SCOPE_ALL */
    gboolean is_whole; /* it has every work-item of the launch */
} Excerpt;

Excerpt excerpt_of(const Launch *launch, Scope scope);
void excerpt_clear(Excerpt *excerpt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Excerpt, excerpt_clear)

/* Turns the group and local id by which the simulator knows a work-item into its global id in the launch. */
void excerpt_global_id(const Excerpt *excerpt, const size_t group[3], const size_t local[3], size_t id[3]);

typedef struct {
    size_t start, size; /* in bytes */
} Window;

/* Whether the buffers are too large for Oclgrind to look for races in all of them. */
gboolean plan_needs_windows(const Plan *plan);
/* That of an image is always its first rows. */
Window window_of(const Plan *plan, const Buffer *buffer, Scope scope);

/* The simulator numbers its allocations, and an address is that number above these bits and an offset in
 * them. The table of pieces is allocated first, and then the plan's buffers in order. */
enum { OFFSET_BITS = 48, TABLE_ALLOCATION = 1, FIRST_BUFFER_ALLOCATION = 2 };
/* An operand that is too wide for mul24 shows as a read in this allocation, with its value for the offset. */
enum { WIDE_OPERAND_ALLOCATION = 0x7ace };
