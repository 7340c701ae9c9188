/* The monotonic clock, which all processes of a machine share. */
#pragma once

#include <glib.h>
#include <time.h>

static inline gint64 clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * G_GINT64_CONSTANT(1000000000) + now.tv_nsec;
}

/* This adapts clock_now_ns() to the interfaces whose clock a test can replace. */
static inline gint64 clock_for_rig(G_GNUC_UNUSED void *state) {
    return clock_now_ns();
}

static inline double clock_seconds_since(gint64 start_ns) {
    return (double)(clock_now_ns() - start_ns) * 1e-9;
}
