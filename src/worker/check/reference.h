/* Holds the head's results to what the base was held to: its `expect` or, failing that, its own results. */
#pragma once

#include "protocol/messages.h"
#include "worker/check/rounding.h"
#include "worker/check/snapshot.h"

/* The base stashes its results, unless a fault has made them worthless. */
void reference_keep(const Snapshot *results, const Check *check);

typedef struct {
    const Subject *base, *head;
    const Snapshot *results; /* the head's */
    Rounding *rounding;      /* the head's */
    Check *check;
    gboolean same_suite;
    const CheckOrder *order;
} Comparing;

/* Adds faults and doubts to the check, and says what the row's verdict must allow for. */
gboolean reference_compare(const Comparing *comparing, Caveats *caveats, GError **error);
