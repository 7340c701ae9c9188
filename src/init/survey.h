/* Has a worker compile a file. It guesses the macros that the file needs for that, and leaves out the
 * functions that still do not compile. */
#pragma once

#include "catalog/request.h"
#include "init/problem.h"
#include "init/types.h"

/* What holds for all the files of one `init`. All of it is borrowed. */
typedef struct {
    const Request *request;      /* its head has the project's tree and the device */
    const char *const *preludes; /* absolute paths */
    const char *const *defines;  /* NAME=VALUE texts, or NULL */
    const char *options;         /* for the compiler, with -I folders from the current one; or NULL */
    GHashTable *kernels;         /* the set of the names of those that have a file to get their case from */
} Project;

/* Adds the kernels that a file defines to that set. All files need this before the first is opened. */
void project_note_kernels(const Project *project, const char *path);

/* A function, type or constant that is left out. */
typedef struct {
    char *name;
    gboolean is_kernel;
    Problem *problem;
} Omission;

typedef struct {
    const Project *project;
    const char *path;     /* absolute, and borrowed */
    json_t *kernels;      /* see outline_kernels(); NULL where the file does not compile */
    json_t *defines;      /* from each name to its value, both text */
    json_t *guessed;      /* the same, for those that the user did not give */
    GPtrArray *omissions; /* Omission. Where the file does not compile, each of its kernels is among them */
    Problem *problem;     /* why it does not compile, or NULL */
    Types *types;
    char *text; /* the defines as #define lines, the source and its headers */
} KernelFile;

/* The caller owns the result. */
KernelFile *kernel_file_open(const Project *project, const char *path);
void kernel_file_free(KernelFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelFile, kernel_file_free)
