/* Temporary folders that do not pile up: each is locked while its owner lives, and making a new one removes
 * those whose owner was killed. */
#pragma once

#include <glib.h>

typedef struct {
    char *path;
    int lock;
} Scratch;

Scratch *scratch_new(GError **error);
/* Removes the folder with all that is in it. */
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Removes every folder in use. It is for a signal handler that then ends the process. */
void scratch_remove_all(void);
