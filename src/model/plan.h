/* What one case does and promises: plain data, made by suite_plan(). A plan owns everything that it points to
 * but its programs, which belong to the suite; free it before the suite. */
#pragma once

#include <glib.h>

#include "model/element.h"
#include "model/fault_kind.h"
#include "suite/program.h"

/* Values that are made on demand: see suite/contents.h. */
typedef struct Fill Fill;
typedef struct Oracle Oracle;

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT, ROLE_SCRATCH } BufferRole;

/* Each is NAN where the suite gave none. */
typedef struct {
    double ulp, rel, abs;
} Tolerance;

typedef struct {
    char *name;
    guint position; /* in the plan's buffers */
    BufferRole role;
    ElementType type;
    size_t count; /* at least 1 */
    Fill *fill;   /* NULL for output and scratch */
    Tolerance tolerance;
    Oracle *expect; /* NULL where no values are expected */
    Oracle *verify; /* NULL where there is no verify() */
} Buffer;

static inline size_t buffer_size(const Buffer *buffer) {
    return buffer->count * ELEMENTS[buffer->type].size;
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
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    const Buffer *buffer; /* BUFFER */
    Number number;        /* NUMBER, SCALAR */
    ElementType type;     /* SCALAR */
    size_t local_size;    /* LOCAL */
    GBytes *bytes;        /* BYTES */
} Argument;

typedef struct {
    Kernel kernel;
    guint dimensions;
    size_t range[3];     /* as the suite asked; 1 in unused dimensions */
    size_t global[3];    /* the range rounded up to a multiple of the work-group */
    size_t workgroup[3]; /* all 0 where the runtime picks, else 1 in unused dimensions */
    GArray *arguments;   /* Argument */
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

void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)
