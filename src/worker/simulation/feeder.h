/* Runs a case on the real device one step at a time, so that the simulator gets the inputs of a later launch
 * though it ran only a part of the earlier ones. */
#pragma once

#include "worker/subject.h"

typedef struct Feeder Feeder;

/* The subject's plan must outlive the feeder. */
Feeder *feeder_new(const Subject *subject, GError **error);
void feeder_free(Feeder *feeder);

/* Runs the steps up to the launch at `position`, and stashes those of its buffers that a launch may have
 * changed since they were last stashed. */
gboolean feeder_advance(Feeder *feeder, guint position, GError **error);

/* Takes what a feeder in another worker has stashed for the buffer; NULL where there is nothing new. The
 * caller owns the bytes. */
GBytes *feeder_take(const Plan *plan, const Buffer *buffer);
