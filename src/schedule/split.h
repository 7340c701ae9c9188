/* A visit to sides that live in a process each, so that the turns are taken from outside. */
#pragma once

#include "schedule/timer.h"
#include "schedule/visit.h"

typedef struct {
    /* A new round with a block of that side's samples. `is_led` asks for a lead-in. */
    Round *(*take)(void *state, Side side, guint count, gboolean is_led, Timer *timer, GError **error);
    gint64 (*now_ns)(void *state);
    void *state;
} SplitSides;

/* The caller owns the round. `timer` starts zeroed, and gets the worse of the two in each respect. */
Round *split_visit(const SplitSides *sides, const VisitOrder *order, Timer *timer, GError **error);
