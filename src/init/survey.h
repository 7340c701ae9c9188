/* Has a worker compile a file, and guesses the macros that it needs for that. */
#pragma once

#include "catalog/request.h"
#include "support/json.h"

typedef struct {
    json_t *kernels; /* see outline_kernels() */
    json_t *defines; /* from each name to its value, both text */
    json_t *guessed; /* the same, for those that the user did not give */
    char *text;      /* the defines as #define lines, the source and its headers */
} KernelFile;

/* `path` is absolute. `defines` holds NAME=VALUE texts, or is NULL. The caller owns the result. */
KernelFile *kernel_file_open(const char *path, const char *const *defines, const Request *request,
                             GError **error);
void kernel_file_free(KernelFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelFile, kernel_file_free)
