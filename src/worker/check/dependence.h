/* Finds what a result depends on that it should not: poison, canaries, chance, or the order of work-items. */
#pragma once

#include "worker/check/snapshot.h"

typedef struct {
    const Plan *plan;
    Trial *trial;
    Check *check;
    const Snapshot *first; /* of a run with PALETTE_NAN and the buffers at their guards' start */
    gboolean may_vary;     /* see FEATURE_VARYING */
} Inquiry;

/* Whether these conditions change the result, in the same way each time and only they. `deviation` may be
 * NULL. */
gboolean dependence_has_effect(const Inquiry *inquiry, const Conditions *conditions, gboolean *effect,
                               Deviation *deviation, GError **error);

/* The trial's last run, under `conditions`, differs from the first: runs it again until the cause is known,
 * and adds that fault. A result that only follows the buffers' alignment is none, nor is one that varies by
 * chance where it may. */
gboolean dependence_explain(const Inquiry *inquiry, const Conditions *conditions, GError **error);

/* Runs altered builds: work-items in reverse where `reverse` is set and, for a small case, without
 * optimisation, so that loads whose value is never used are made too. */
gboolean dependence_probe(const Inquiry *inquiry, size_t tight_alignment, gboolean reverse, ProbeLevel level,
                          GError **error);
