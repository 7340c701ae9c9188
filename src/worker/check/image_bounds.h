/* Finds accesses outside images, and those by the function for another kind of channel. No memory can be put
 * around an image, so the case is run once in a build that wraps the image functions. */
#pragma once

#include "protocol/messages.h"
#include "worker/check/image_log.h"
#include "worker/subject.h"

typedef struct {
    ImageLog *log;
    Wrapping wrapping;
    /* The subject for all further runs. Where a fault was found it keeps the wrappers, which leave out the
     * accesses that could damage the worker. */
    Subject subject;
} ImageBounds;

/* Adds what it finds to the check, or notes why it could not run. It does nothing for a case without images.
 * `*bounds` starts zeroed and stays in place. */
gboolean image_bounds_check(ImageBounds *bounds, const Subject *subject, ProbeLevel level, Check *check,
                            GError **error);
void image_bounds_clear(ImageBounds *bounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImageBounds, image_bounds_clear)
