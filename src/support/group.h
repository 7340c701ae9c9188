/* Runs another program in a process group of its own, none of which outlives the run, or clgauge. */
#pragma once

#include <glib.h>

typedef struct {
    const char *const *argv;
    const char *folder;
    const char *const *environment; /* as child_set_environment() takes it */
    _Atomic gint64 *exec_ns;        /* in shared memory, or NULL: the child sets it as its last step */
    /* Asked now and then: it gives FALSE, and an ERROR_TIMEOUT, to stop the program. */
    gboolean (*may_go_on)(void *state, double elapsed_s, GError **error);
    void *state;
} GroupJob;

/* An error is an ERROR_LAUNCH, or an ERROR_CRASH or ERROR_TIMEOUT with the end of the program's output, which
 * goes nowhere else. */
gboolean group_run(const GroupJob *job, gint64 *end_ns, GError **error);

/* Kills the group that is running, if any. A signal handler may call it. */
void group_stop(void);
