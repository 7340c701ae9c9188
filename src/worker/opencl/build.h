/* Builds programs, each at most once a process. */
#pragma once

#include "suite/program.h"
#include "worker/opencl/device.h"

/* The initialiser of a Program that is part of clgauge. `key` is unique among those. */
#define OWN_PROGRAM(title, key, text)                                                                        \
    {                                                                                                        \
        .name = (title), .defines = "", .folder = "/", .options = "-cl-std=CL1.2", .digest = (key),          \
        .source = (char *)(text)                                                                             \
    }

/* This starts a function in a prelude, so that linked sources can each have their own. */
#define OWN_FUNCTION "\n#if __OPENCL_C_VERSION__ >= 120\nstatic\n#endif\n"

/* How a build departs from the program as the suite gave it. Any text may be NULL. A SPIR-V program fails
 * to build with a prelude or an appendix. */
typedef struct {
    const char *side_options, *options; /* added after the program's own */
    const char *prelude;                /* put before the source, and before each linked one */
    const char *appendix; /* put after the source, which holds the kernel, and after no linked one */
    /* Builds that differ only in this are separate objects. Each side has its own, so that identical sources
     * are measured as any others are. */
    guint copy;
    gboolean from_stash; /* a stashed binary will do */
} Variant;

typedef struct {
    cl_program handle;
    char *key;              /* equal for builds of the same text and options */
    const Program *program; /* the one that it was last asked for by */
    char *options;          /* the side's */
    const char *version;    /* static: the option that we added for the language's version; may be empty */
    gboolean is_stashed;
    GError *error; /* why there is no handle */
} Build;

/* The built program, which belongs to the device. A failure is ERROR_BUILD with the compiler's log, or
 * ERROR_UNFIT where the device lacks an extension that the program needs. */
Build *build_program(Device *device, const Program *program, const Variant *variant, GError **error);

/* Stashes the binary: on PoCL it loads in a fifteenth of the time that a cached source takes. */
void build_stash(Build *build);
/* The same however many kernels it has, for a runtime that has its binary ready. */
void build_stash_any(Build *build);

void build_free(gpointer data);

/* A launch of one of clgauge's own kernels, whose arguments are a pointer and perhaps a number. */
typedef struct {
    const char *kernel;
    size_t pointer_size; /* that of a cl_mem, or of local memory */
    const void *pointer;
    cl_uint number;
    size_t items, group;
} OwnLaunch;

/* It only enqueues, and fails where `build` is NULL. */
gboolean build_enqueue(Device *device, const Build *build, OwnLaunch launch, GError **error);
