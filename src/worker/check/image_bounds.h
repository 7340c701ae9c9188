/* Finds accesses outside images, and those by the function for another kind of channel. No memory can be put
 * around an image, so the case is run once in a build that wraps the image functions. */
#pragma once

#include "worker/check/trial.h"

typedef struct {
    ImageLog *log;
    Wrapping wrapping;
    /* The subject of the trial. Where a fault was found it keeps the wrapping, which leaves out the accesses
     * that could damage the worker. */
    Subject subject;
} ImageBounds;

/* Adds what it finds to the check, or notes why it could not run. It does nothing for a case without images.
 * Where all is well, the trial is left with the results of a wrapped run under the default conditions. */
gboolean image_bounds_check(ImageBounds *bounds, Trial *trial, ProbeLevel level, Check *check,
                            GError **error);
void image_bounds_clear(ImageBounds *bounds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImageBounds, image_bounds_clear)
