/* A buffer that shows accesses outside it. On a CPU device it lies in guarded host memory; elsewhere it is a
 * sub-buffer between two zones of canaries. An image has neither: see image_bounds.h. */
#pragma once

#include "worker/opencl/resource.h"

typedef struct Padded Padded;

/* Accesses outside a buffer. */
typedef struct {
    gboolean found;
    gint64 index;  /* the lowest */
    gint64 count;  /* of elements that were changed; 0 where all that is known is that one was touched */
    guint64 value; /* the changed element at `index`, where that is a scalar */
    gboolean is_of_slice;
    Slice slice; /* what was left, though perhaps not the buffer */
} Breach;

/* The least alignment at which the device works on host memory in place; 0 where it has no guard pages. */
size_t padded_host_alignment(Device *device);

Padded *padded_new(Device *device, const Plan *plan, const Buffer *buffer, GError **error);
/* The same for a copy of a slice. Its breaches have the indices of the whole buffer. */
Padded *padded_new_slice(Device *device, const Plan *plan, const Argument *slice, GError **error);
void padded_free(Padded *padded);
/* Whether a read outside it would be noticed only by what it changes. */
gboolean padded_lacks_guard(const Padded *padded);

typedef struct {
    /* 0: the buffer starts at its guard. Else it ends as close to the other as this alignment lets it. */
    size_t tight_alignment;
    guint64 canary;
    const void *contents; /* NULL: the poison */
    guint64 poison;
    size_t spare_columns; /* of an image: see resource_new_image() */
} Arrangement;

/* Readies the buffer for a run, and returns what to pass to kernels; it is valid until the next run. */
Resource *padded_arrange(Padded *padded, const Arrangement *arrangement, GError **error);

gboolean padded_inspect(Padded *padded, Breach *breach, GError **error);
/* Valid until the next run, with zeros in the padding of vectors and structs. */
const void *padded_contents(Padded *padded, GError **error);
