/* The one model of a run that every format shows. All text is raw: formats escape it. */
#pragma once

#include "report/findings.h"

enum { MOST_FIGURES = 3 };

typedef enum { RATE_BYTES, RATE_FLOPS, RATE_COUNT } Rate;

typedef struct {
    const Row *row;
    const Result *result;        /* under the table's metric */
    char *figures[MOST_FIGURES]; /* the cells between the name and the change */
    double values[MOST_FIGURES]; /* the numbers in them, or NAN */
    char *change;                /* "12% slower", "same", "failed"; empty on a timed row of a plain run */
    char *note;                  /* the reason, or what qualifies the change; may be empty */
    Tone tone;
} Line;

typedef struct {
    const Run *run;
    Metric metric;
    const char *labels[SIDE_COUNT]; /* never NULL, and never alike */
    guint figure_count;
    char *headings[MOST_FIGURES];
    Rate rates[MOST_FIGURES];   /* of a plain run: what each figure after the time shows */
    const char *change_heading; /* NULL where no line has a change or a note */
    GPtrArray *lines;           /* Line, in natural order */
    guint verdicts[VERDICT_COUNT];
    double mean_ratio; /* geometric; NAN where no row has a ratio */
    Conclusion conclusion;
    Findings *findings;
} Table;

/* The caller owns the table, which must not outlive the run. */
Table *table_new(const Run *run, Metric metric);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* The first side that the run has. */
static inline Side table_first_side(const Table *table) {
    return run_has_base(table->run) ? SIDE_BASE : SIDE_HEAD;
}

typedef struct {
    double low_ns, high_ns;
} TimeRange;

/* From the lowest to the highest of that side's medians: the row's own, and each round's. */
TimeRange line_span_of_medians(const Table *table, const Line *line, Side side);

/* Over all its rounds. */
guint row_count_pairs(const Row *row);

/* Whether a reviewer should look at it: it is faster, slower, failed, added, removed, or does other work. */
gboolean line_is_changed(const Line *line);
/* Sorts the worst first: failed rows, slower and faster ones by size, then the rest. */
double line_rank(const Line *line);
