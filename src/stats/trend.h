/* From a row's links to its trend: an index at each commit, and what happened on the way. Pure functions. */
#pragma once

#include "model/history.h"

/* A time relative to the first point's, and its 95% interval. All is NAN where the row was not timed. */
typedef struct {
    double index, low, high;
    double median_ns; /* as last measured, on whichever machine that was */
} Level;

typedef enum {
    EVENT_STEP,
    EVENT_CREEP,    /* an anchor pair found a change that no link did */
    EVENT_WORKLOAD, /* the index goes on level, as it does after a restart */
    EVENT_RESTART,
    EVENT_UNTIMED, /* failed, skipped or removed */
    EVENT_DRIVER,
    EVENT_HOST,
} EventKind;
extern const char *const EVENT_KIND_NAMES[];

typedef struct {
    EventKind kind;
    const Link *link;
    int from, to; /* a step or creep came after `from`; a row was untimed from it. Else both are the link's */
} Event;

/* It borrows its trail. */
typedef struct {
    const Trail *trail;
    Level *levels;  /* one for each link */
    GArray *events; /* Event, by their last commit */
} Trend;

/* The caller owns it. */
Trend *trend_new(const Trail *trail);
void trend_free(Trend *trend);

static inline const Link *trend_link(const Trend *trend, guint i) {
    return &g_array_index(trend->trail->links, Link, i);
}

static inline const Event *trend_event(const Trend *trend, guint i) {
    return &g_array_index(trend->events, Event, i);
}

static inline gboolean event_is_change(const Event *event) {
    return event->kind == EVENT_STEP || event->kind == EVENT_CREEP;
}
