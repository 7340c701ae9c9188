/* A thing to check and measure: the least that a filter or a shard can ask to have run. */
#pragma once

#include "model/run.h"
#include "suite/suite.h"

/* In the order in which they are checked. */
typedef enum {
    UNIT_KERNEL,  /* a case of benchmark{} or check{} */
    UNIT_LOAD,    /* time_to_load, warm or cold */
    UNIT_PROGRAM, /* a command{}, or the program after `--` */
    UNIT_KIND_COUNT
} UnitKind;

/* A unit as one side has it. */
typedef struct {
    gboolean exists;
    gboolean is_timed; /* it exists, and is no mere check{} */
    /* These are set once the unit is planned. */
    Plan *plan;        /* of a kernel */
    CommandLine *line; /* of a program */
    char *problem;     /* a mistake in the suite that keeps it from running; see catalog_plan_all() */
} Version;

typedef struct {
    const char *name;
    UnitKind kind;
    Version versions[SIDE_COUNT];
    /* The rows that are known so far, chosen or not. The first has the unit's name. A program's second is its
     * time_to_load, and its kernels' follow once it has run. */
    GPtrArray *rows;
    gboolean is_in_table; /* this shard or another has chosen it */
    /* What checking found. */
    Check *checks[SIDE_COUNT];
    Caveats caveats;
    gboolean is_simulated;     /* it was chosen for that */
    gboolean was_seen_to_vary; /* its results differed between runs, by right or not */
} Unit;

Unit *unit_new(const char *name, UnitKind kind);
void unit_free(Unit *unit);

static inline gboolean unit_is_timed(const Unit *unit) {
    return unit->versions[SIDE_BASE].is_timed || unit->versions[SIDE_HEAD].is_timed;
}

static inline gboolean unit_has_row(const Unit *unit, const char *row) {
    return g_ptr_array_find_with_equal_func(unit->rows, row, g_str_equal, NULL);
}

/* Added or removed, for a row that only one side of a comparison has; else VERDICT_NONE. */
static inline Verdict verdict_of_presence(gboolean in_base, gboolean in_head) {
    return !in_base == !in_head ? VERDICT_NONE : in_head ? VERDICT_ADDED : VERDICT_REMOVED;
}
