/* What one case does and promises: plain data, made by suite_plan(). A plan owns everything that it points to
 * but its programs, which belong to the suite; free it before the suite. */
#pragma once

#include <glib.h>

#include "model/fault_kind.h"
#include "model/image.h"
#include "model/layout.h"

/* A program as a suite names it: its source or SPIR-V module, its build options and what it includes. */
typedef struct {
    char *name;    /* for people: each part's file relative to the side's root, or the suite's file:line */
    char *defines; /* for people: "T=float WORKGROUP=1024", sorted; may be empty */
    char *folder;  /* absolute. The build runs here, because PoCL searches the working directory before -I */
    char *source;  /* all parts, as valid UTF-8 with no byte-order mark; NULL for SPIR-V */
    GBytes *il;    /* the SPIR-V module, or NULL */
    GPtrArray *linked; /* Program: compiled one by one, and linked with the source; may be NULL */
    /* The sorted defines, the suite's options and `-I .`. They hold no path of the side's own, so that
     * compiler caches hit across checkouts. An -I folder with a space is named through /proc/self/fd, so they
     * serve only this process, while the suite lasts. */
    char *options;
    /* For searching: the sources and every file that they may include, without comments. For SPIR-V it has a
     * word of OpenCL C for each kind of instruction that matters to the checks, such as `atomic_`. */
    char *text;
    char *digest;        /* hex SHA-256 of the sources, those files and the options; equal across checkouts */
    GHashTable *headers; /* from the path of each file that `source` may include to its digest; may be NULL */
    GPtrArray *files;    /* char *: the absolute path of each part, module and header; may be NULL */
} Program;

/* Values that are made on demand: see suite/contents.h. */
typedef struct Fill Fill;
typedef struct Oracle Oracle;

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT, ROLE_SCRATCH } BufferRole;

/* The kind of memory that holds a buffer. */
typedef enum { STORAGE_BUFFER, STORAGE_IMAGE, STORAGE_SVM } Storage;

/* Each is NAN where the suite gave none. */
typedef struct {
    double ulp, rel, abs;
} Tolerance;

typedef struct {
    char *name;
    guint position; /* in the plan's buffers */
    BufferRole role;
    Storage storage;
    Image image;          /* all 0 unless it is one */
    const Layout *layout; /* of its elements; those of an image are single channels */
    size_t count;         /* of its numbers, of which a vector or a struct has several; may be 0 */
    Fill *fill;           /* NULL for output and scratch */
    Tolerance tolerance;
    Oracle *expect; /* NULL where no values are expected */
    Oracle *verify; /* NULL where there is no verify() */
} Buffer;

static inline size_t buffer_elements(const Buffer *buffer) {
    return buffer->count / buffer->layout->count;
}

static inline size_t buffer_size(const Buffer *buffer) {
    return buffer_elements(buffer) * buffer->layout->size;
}

/* A copy of the buffer's contents, which the caller frees. It is not NULL, even for an empty buffer. */
void *buffer_copy(const Buffer *buffer, const void *contents);
/* Whether the two have the same numbers in the same places, whatever holds them. */
gboolean buffers_are_alike(const Buffer *a, const Buffer *b);

static inline gboolean is_result(const Buffer *buffer) {
    return buffer->role == ROLE_OUTPUT || buffer->role == ROLE_INOUT;
}

typedef struct {
    const Program *program;
    char *name;
} Kernel;

typedef enum {
    ARGUMENT_BUFFER,
    ARGUMENT_NUMBER, /* takes the parameter's type */
    ARGUMENT_SCALAR, /* has a type of its own */
    ARGUMENT_LOCAL,
    ARGUMENT_BYTES,
    ARGUMENT_SAMPLER,
    ARGUMENT_NULL,
} ArgumentKind;

/* Some of a buffer's elements. */
typedef struct {
    size_t first, count;
} Slice;

typedef struct {
    ArgumentKind kind;
    const Buffer *buffer; /* BUFFER */
    Number number;        /* NUMBER, SCALAR */
    ElementType type;     /* SCALAR */
    size_t local_size;    /* LOCAL */
    GBytes *bytes;        /* BYTES */
    const Layout *layout; /* BYTES: the vector or struct that they are; NULL for bytes() */
    gboolean is_slice;    /* BUFFER */
    Slice slice;          /* BUFFER: all of it, unless it is a slice */
    Sampling sampling;    /* SAMPLER */
} Argument;

typedef struct {
    Kernel kernel;
    guint dimensions;
    size_t range[3];     /* as the suite asked; 1 in unused dimensions */
    size_t global[3];    /* the range rounded up to a multiple of the work-group */
    size_t workgroup[3]; /* all 0 where the runtime picks, else 1 in unused dimensions */
    GArray *arguments;   /* Argument */
    size_t offset[3];    /* of the global ids */
} Launch;

/* A launch or, where `launch` is NULL, a write() of `fill` to `buffer`. */
typedef struct {
    char *location; /* file:line */
    /* FALSE for each step before the first timed launch. No launch after that one is untimed. */
    gboolean timed;
    Launch *launch;
    const Buffer *buffer;
    Fill *fill;
} Step;

typedef struct {
    FaultKind kind;
    char *buffer; /* NULL: any */
    gboolean has_index, has_count;
    gint64 index, count;
} ExpectedFault;

typedef struct {
    FaultKind kind;
    char *device; /* NULL: every device */
    char *reason; /* may be NULL */
} KnownFault;

typedef struct {
    Kernel kernel;
    guint64 bytes;
} LocalMemoryPromise;

typedef struct {
    char *name;
    char *location;          /* file:line of the benchmark{} or check{} */
    gboolean is_benchmark;   /* else a check, never timed */
    guint repeats;           /* at least 1 */
    GPtrArray *buffers;      /* Buffer, in the order of declaration */
    GPtrArray *steps;        /* Step */
    GPtrArray *programs;     /* Program: each one that a launch or promise uses, once */
    GArray *expected_faults; /* ExpectedFault */
    GArray *known_faults;    /* KnownFault */
    GArray *local_memory;    /* LocalMemoryPromise */
    GPtrArray *extensions;   /* char *: what requires{} names */
    double bytes, flops;     /* work per sample; 0 where not given */
} Plan;

/* Whether the step is a launch that has the buffer among its arguments. */
gboolean step_takes(const Step *step, const Buffer *buffer);

/* "launch 2 of 3 (scan, bench/scan.lua:14)"; the caller frees it. */
char *plan_name_launch(const Plan *plan, const Step *step);
/* A text that is equal for plans that launch the same kernels of the same programs in the same work-groups,
 * however often. The caller frees it. */
char *plan_name_kernels(const Plan *plan);
/* Appends the plan's programs to a list, but for those whose digest it has. Says whether any was new. */
gboolean plan_gather_programs(const Plan *plan, GPtrArray *programs);

/* Whether that kind of memory holds any of its buffers. */
gboolean plan_has_storage(const Plan *plan, Storage storage);

/* FALSE where one of its programs is SPIR-V, which can be neither altered nor simulated. */
gboolean plan_has_source(const Plan *plan);

/* For each buffer of `base`, by position, the one of `head` that stands for it, or NULL. That has the same
 * numbers, and the same name or else the same role. The caller frees the array. */
const Buffer **plan_match_buffers(const Plan *base, const Plan *head);

static inline const Argument *launch_argument(const Launch *launch, guint index) {
    return &g_array_index(launch->arguments, Argument, index);
}

static inline size_t launch_items(const Launch *launch) {
    return launch->global[0] * launch->global[1] * launch->global[2];
}
