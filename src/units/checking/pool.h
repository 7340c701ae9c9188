/* Checks cases in worker processes, several at a time. A case that kills its worker stops no other. */
#pragma once

#include "catalog/unit.h"
#include "protocol/messages.h"
#include "support/progress.h"

typedef struct {
    const Setup *setup;
    const GPtrArray *units; /* Unit */
    gboolean simulates, deep, will_time;
    Progress progress;
    json_t **devices;   /* unless NULL, each side that has no description yet gets one */
    gboolean read_late; /* it is set as in an Answer */
} CheckJob;

/* Gives each unit fresh checks. Faults are results; an error is a mistake in a suite, or a missing device. */
gboolean pool_check(CheckJob *job, GError **error);
