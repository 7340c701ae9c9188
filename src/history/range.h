/* The commits that a range names, along the line of first parents. */
#pragma once

#include "git/log.h"

enum { FROM_WHAT_IS_STORED = -1 };

typedef struct {
    GPtrArray *commits; /* Commit: the range's last and all its first parents, oldest first */
    int first;          /* where the range starts among them, or FROM_WHAT_IS_STORED */
    gboolean is_shallow;
} Range;

/* From "A..B" (either end defaults to HEAD), a lone "B", or NULL for HEAD. The caller owns the range. */
Range *range_parse(const char *text, GError **error);
/* From two revisions. Where `first` is not on the line, the range starts where their histories part. */
Range *range_between(const char *first, const char *last, GError **error);
void range_free(Range *range);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Range, range_free)

static inline int range_last(const Range *range) {
    return (int)range->commits->len - 1;
}
