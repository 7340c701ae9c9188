/* Host memory between two wide inaccessible zones. A kernel that touches a zone is not stopped: the place is
 * noted and a chunk of canaries appears there, so that one run shows every buffer's faults in full. */
#pragma once

#include "model/plan.h"

enum { GUARD_CHUNK_SIZE = 64 << 10, GUARD_MAX_CHUNKS = 1024 };

typedef struct {
    const Buffer *buffer;
    char *pages; /* accessible: the buffer's size, rounded up to whole pages */
    size_t size;
    gint64 first_element; /* the index of what the pages hold, which is 0 unless it is a slice */
    /* Set these two before a run. */
    char *data; /* where in the pages the buffer starts */
    guint64 canary;
    /* What the run touched. */
    char *first_hit; /* the lowest address that was trapped, or NULL */
    char *chunks[GUARD_MAX_CHUNKS];
    guint chunk_count;
    size_t zone_size;
} Guard;

/* One of `buffer_count` that are needed at once. NULL where the address space cannot be had. */
Guard *guard_new(const Buffer *buffer, guint buffer_count);
void guard_free(Guard *guard);

/* Closes the chunks and forgets the hits. */
void guard_reset(Guard *guard);

/* The index of the element that has this byte, which may lie before the buffer. */
static inline gint64 element_at_byte(const Buffer *buffer, gint64 offset) {
    gint64 size = (gint64)buffer->layout->size;
    return (offset < 0 ? offset - size + 1 : offset) / size;
}

/* The element at `first_hit`. */
gint64 guard_first_index(const Guard *guard);

/* Traps are handled only between these two, so that a driver keeps its own handlers otherwise. */
void guards_arm(void);
void guards_disarm(void);
