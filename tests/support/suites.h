/* Suites in a sandbox's `bench` folder, read without the clgauge program. Any failure aborts. */
#pragma once

#include "suite/contents.h"
#include "suite/suite.h"
#include "support/sandbox.h"

typedef struct {
    Sandbox *box;
    Suite *suite; /* the last one loaded, or NULL */
    Plan *plan;   /* the last one made, or NULL */
} Bench;

/* It starts with the kernel file `kernels/k.cl`. */
Bench *bench_new(void);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

gboolean bench_try_load(Bench *bench, GError **error);
/* Writes `bench/a.lua`, unless `text` is NULL, and loads the folder. */
void bench_load(Bench *bench, const char *text);
Plan *bench_plan(Bench *bench, const char *name);
/* A suite with the one check "c", whose `body` starts on line 2 and may use the kernel `k`. The caller frees
 * it. */
char *bench_wrap(const char *body);
/* The plan of such a suite. */
Plan *bench_case(Bench *bench, const char *body);
/* The names of the cases, joined by spaces. The caller frees them. */
char *bench_names(const Bench *bench);
