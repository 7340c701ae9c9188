/* How far the device's timestamps can be trusted. Drivers have returned success with stamps that were unset,
 * ran backwards, or were 42 times off. */
#pragma once

#include "model/run.h"

/* What is known of the device's timer. Each number is 0 where it is not. */
typedef struct {
    double tick_ns;       /* what all its stamps were multiples of */
    double stated_ns;     /* the resolution that the runtime claims */
    gboolean is_off_rate; /* it advanced by a small part, or a multiple, of what our own clock did */
    gboolean is_led;      /* launches ran behind a lead-in, so they may be any small part of the wall time */
} Timer;

typedef struct {
    guint64 start_ns, end_ns; /* by the device */
    gint64 host_start_ns, host_end_ns;
} Stamps;

/* Watches one queue's stamps, inside a worker. Start it zeroed, but for `stated_ns`. */
typedef struct {
    double stated_ns;
    guint count;
    Stamps first, last;
    Stamps anchor; /* an early sample that was not delayed, so that our clock brackets it closely */
    guint lagging; /* samples at which the device's clock had fallen far behind ours since the anchor */
    guint64 tick_ns;
    gboolean went_back;
} StampWatch;

/* The device's time for the sample; NAN where it cannot be true. */
double stamp_watch_add(StampWatch *watch, Stamps stamps);
Timer stamp_watch_timer(const StampWatch *watch);

/* Whether a side's device times in a round must all be dropped, though some look possible one by one. */
gboolean timer_is_off_scale(Timer timer, const Round *round, Side side);

/* The timer's real step, given the smallest that was seen between two times. */
double timer_step_ns(Timer timer, double smallest_ns);
