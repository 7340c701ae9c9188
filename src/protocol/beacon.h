/* A page of memory in which a worker says what it is doing, so that a crash has an owner and a hang has a
 * deadline. Writing to it costs no system call, so it can be done between two samples. */
#pragma once

#include <glib.h>

#include "model/side.h"

typedef enum {
    STAGE_PLAIN,    /* the kernels as the suite gives them */
    STAGE_PROBE,    /* an altered build of them */
    STAGE_REVERSED, /* an altered build of a quick case, with its work-items renumbered */
} Stage;

typedef enum { ACTIVITY_OTHER, ACTIVITY_LAUNCH, ACTIVITY_TIMING } Activity;

typedef struct {
    _Atomic gint64 deadline_ns; /* on the monotonic clock; 0 while neither a build nor a launch runs */
    Side side;
    Stage stage;
    gboolean is_tight; /* the buffers are less aligned than the runtime's own */
    Activity activity;
    char doing[400]; /* "building kernels/scan.cl" */
    /* Set by a worker that is about to end because a kernel runs on and on outside this buffer. */
    char overrun_buffer[200];
    gint64 overrun_index;
    gboolean ran_out_of_time; /* set by a simulator that ends because a launch has used up its time */
} Beacon;

/* This process's beacon. Until beacon_attach() nobody else sees it. */
Beacon *beacon(void);
gboolean beacon_attach(int descriptor, double timeout_s, GError **error);

/* Names the activity, and gives it one timeout. */
void beacon_begin(Activity activity, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Gives the same activity `launches` timeouts from `now_ns`. */
void beacon_renew(gint64 now_ns, guint launches);
void beacon_end(void);
