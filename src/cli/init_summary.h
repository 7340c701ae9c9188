/* Tells what `init` came to for each kernel, and sums that up by cause. */
#pragma once

#include "init/guess.h"

typedef struct {
    guint kernels, passed;
    guint suites; /* that were written */
    gboolean has_broken_file;
    json_t *causes;  /* from each cause to the names of the kernels that have it */
    json_t *skipped; /* the same for files that have no kernel to count */
} InitSummary;

InitSummary *init_summary_new(void);
void init_summary_free(InitSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InitSummary, init_summary_free)

/* Prints and counts the kernels of a file, which people know as `name`. `guesses` may be empty. */
void init_summary_add(InitSummary *summary, const char *name, const KernelFile *file,
                      const GPtrArray *guesses);
void init_summary_skip(InitSummary *summary, const char *name, const char *cause);
void init_summary_print(const InitSummary *summary);
