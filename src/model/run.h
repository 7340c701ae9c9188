/* The record of one run or comparison: what measuring makes, the store keeps and reports show. A run owns
 * everything that it points to. */
#pragma once

#include "model/check.h"
#include "model/verdict.h"

typedef enum { METRIC_DEVICE, METRIC_WALL, METRIC_COUNT } Metric;
extern const char *const METRIC_NAMES[];

#define TIME_TO_LOAD "time_to_load"
#define TIME_TO_LOAD_COLD "time_to_load/cold"

static inline gboolean is_load_name(const char *name) {
    return g_str_equal(name, TIME_TO_LOAD) || g_str_equal(name, TIME_TO_LOAD_COLD);
}

/* A median and an interquartile range; both NAN where there were no samples. */
typedef struct {
    double median_ns, iqr_ns;
} Spread;

/* One row's samples from one fresh process. */
typedef struct {
    guint number; /* from 0, within the run */
    guint block;  /* how many samples of one side were taken in a row, settling ones included */
    /* double: whole nanoseconds, NAN where dropped. Element i of both sides is pair i. Empty for a side that
     * was not timed, and where the raw samples were not loaded or are no longer stored. */
    GArray *samples_ns[SIDE_COUNT][METRIC_COUNT];
    /* The summary, which outlives the raw samples; NAN where there is none. */
    guint pairs; /* where one side was timed, its samples */
    double median_ns[SIDE_COUNT][METRIC_COUNT];
    double log_ratio[METRIC_COUNT]; /* of base / head */
} Round;

Round *round_new(guint number);
void round_free(Round *round);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Round, round_free)

/* One row under one metric. */
typedef struct {
    Spread spread[SIDE_COUNT];
    double ratio, low, high; /* base / head and its 95% interval; NAN where there is none */
    Verdict verdict;
    Clause clause;
    Reason *notes; /* they qualify the verdict */
} Result;

/* Where a whole process's time went: "start", "platform", "context", or "build" and a program's name. */
typedef struct {
    char *name;
    Result result;
} Phase;

typedef struct {
    char *name;
    gboolean is_process; /* it times whole processes, so both metrics hold the same time */
    double threshold_pct;
    double bytes[SIDE_COUNT], flops[SIDE_COUNT]; /* work per sample; 0 where unknown */
    double launches[SIDE_COUNT];                 /* of a program's kernel in one run, on average; else 0 */
    guint dropped;                               /* samples whose timestamps made no sense */
    Result results[METRIC_COUNT];
    GPtrArray *rounds; /* Round */
    GPtrArray *phases; /* Phase */
} Row;

/* Where one side's numbers came from. Any text but the label may be NULL. */
typedef struct {
    char *label;  /* the column's heading: "main", "c54509b", "working tree" */
    char *commit; /* the full hash */
    gboolean dirty;
    char *source_hash;
    char *options;      /* extra build options */
    char *device;       /* its name */
    char *runtime;      /* the platform's version */
    char *driver;       /* the driver's version */
    char **environment; /* K=V, known runtime settings only; never NULL */
} Provenance;

typedef enum { RUN_PLAIN, RUN_COMPARE, RUN_CHECK, RUN_UNPAIRED } RunKind;
extern const char *const RUN_KIND_NAMES[];

typedef struct {
    gint64 id; /* in its database; 0 until it is stored */
    char *key; /* unique across databases */
    RunKind kind;
    char *started_at; /* ISO 8601, UTC */
    char *version;    /* of clgauge */
    char *host;
    guint32 seed;
    Metric metric;    /* the one that decided when to stop */
    guint table_rows; /* how many rows share the false-alarm rate */
    /* The shard-th of `shards` parts of a table, from 1. `shard` is 0 once they are put together, and both
     * are for a table that was never split. */
    guint shard, shards;
    char *table_key;        /* equal in the shards of one table; else NULL */
    GArray *missing_shards; /* guint: those that were not found when they were put together */
    double elapsed_s;
    Provenance sides[SIDE_COUNT]; /* the base's is empty unless run_has_base() */
    GPtrArray *rows;              /* Row */
    GPtrArray *checks;            /* Check: by case, the base's before the head's */
} Run;

/* An empty run, with no key, time or host yet. */
Run *run_new(RunKind kind);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static inline gboolean run_has_base(const Run *run) {
    return run->kind == RUN_COMPARE || run->kind == RUN_UNPAIRED;
}

/* An empty row, with NAN for its figures, which the caller owns. */
Row *row_new(const char *name);
void row_free(Row *row);
/* Each adds such an empty item, which belongs to its container. */
Row *run_add_row(Run *run, const char *name);
Round *row_add_round(Row *row, guint number);
Phase *row_add_phase(Row *row, const char *name);

/* Takes the note, which holds for both metrics. */
void row_add_note(Row *row, Reason *note);

/* Steps through the cases of `run->checks`. Start with `*position` at 0; a side that lacks the case gets
 * NULL. FALSE after the last. */
gboolean run_next_case(const Run *run, guint *position, const Check *checks[SIDE_COUNT]);

/* The side's check of the case with that name, or NULL. */
const Check *run_find_check(const Run *run, const char *name, Side side);
