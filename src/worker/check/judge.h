/* Holds one buffer's values to others: within a tolerance or, where the suite gave none, within rounding. */
#pragma once

#include "worker/check/blame.h"
#include "worker/check/rounding.h"

/* A buffer of a case whose rounding may explain a difference. */
typedef struct {
    Rounding *rounding; /* NULL where there is none */
    const Buffer *buffer;
} Rounder;

typedef struct {
    const Buffer *buffer;
    const void *found, *expected;
    const guint8 *wanted; /* as for values_compare() */
    Tolerance tolerance;
    Rounder rounders[SIDE_COUNT];
} Claim;

typedef struct {
    Deviation deviation;   /* what neither the tolerance nor rounding explains */
    gboolean is_drift;     /* it took rounding to explain the rest */
    gboolean may_be_drift; /* the deviation is small, and rounding could not be measured */
} Judgement;

Judgement judge_claim(const Claim *claim);
/* Notes in the check how far the values have drifted, if at all. */
void judge_note_drift(const Claim *claim, Check *check);
