/* Why a kernel or a file has no case that passes. */
#pragma once

#include <glib.h>

typedef struct {
    char *cause;  /* a few words, by which the summary groups kernels */
    char *detail; /* all that is known */
} Problem;

#define CAUSE_UNCOMPILED "it does not compile"

static inline Problem *problem_new(const char *cause, const char *detail) {
    return g_memdup2(&(Problem){g_strdup(cause), g_strdup(detail)}, sizeof(Problem));
}

static inline void problem_free(Problem *problem) {
    if (!problem)
        return;
    g_free(problem->cause);
    g_free(problem->detail);
    g_free(problem);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Problem, problem_free)
