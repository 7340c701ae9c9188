/* Lets a long task tell its caller how far it has got. */
#pragma once

typedef struct {
    /* It is told what fraction of a stage is done, never by two threads at once. It may be NULL. */
    void (*show)(const char *stage, double fraction);
} Progress;

static inline void progress_show(const Progress *progress, const char *stage, double fraction) {
    if (progress->show)
        progress->show(stage, fraction);
}
