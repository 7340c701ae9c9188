/* Reads the sides' suites, and picks the cases and rows that a request asks for. It needs no device. */
#pragma once

#include "catalog/request.h"
#include "measure/command_case.h"
#include "units/checking/pool.h"

typedef struct {
    Setup setup;               /* with no stash */
    Suite *suites[SIDE_COUNT]; /* none where the request names a program */
    gboolean same_suite;
    GPtrArray *planned; /* Case: all whose plans were made */
    GPtrArray *cases; /* of those, the chosen: the head's in their order, then those that only the base has */
    GPtrArray *loadable; /* of those, the benchmarks that every side has; empty unless a load is timed */
    GPtrArray *commands; /* CommandCase: the chosen */
    gboolean time_to_load, time_to_load_cold;
    guint table_rows; /* in all shards together */
    char
        *table_key; /* a hash of the names in all shards, and of the runtimes' settings that were asked for */
} Selection;

/* A filter that matches nothing is an error. The request must outlive the selection. */
Selection *selection_new(const Request *request, GError **error);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Whether that side times the case. */
static inline gboolean case_is_row(const Case *subject, Side side) {
    return subject->plans[side] && subject->plans[side]->is_benchmark;
}
