/* How long work tells its caller where it is. */
#pragma once

typedef struct {
    /* May be NULL. `fraction` of the stage is done. It is never called from two threads at once. */
    void (*show)(const char *stage, double fraction);
} Progress;

static inline void progress_show(const Progress *progress, const char *stage, double fraction) {
    if (progress->show)
        progress->show(stage, fraction);
}
