/* The plain buffers that a case is timed on. The sides share one wherever its type, count and contents match,
 * so that where memory happens to lie favours neither. */
#pragma once

#include "worker/subject.h"

typedef struct SharedBuffers SharedBuffers;

/* `same_suite`: the sides' fills are known to be equal. */
SharedBuffers *shared_buffers_new(Device *device, gboolean same_suite);
void shared_buffers_free(SharedBuffers *shared);

/* What one side takes from the shared. The resources belong to the shared, the arrays to the caller. */
typedef struct {
    Resource **buffers; /* by position */
    Resource *
        *pristine;     /* by position: the contents to restore before a sample; NULL where there is no need */
    Resource **writes; /* by step: the contents of a write() */
} Supplies;

gboolean shared_buffers_supply(SharedBuffers *shared, const Subject *subject, Supplies *supplies,
                               GError **error);
void supplies_clear(Supplies *supplies);
