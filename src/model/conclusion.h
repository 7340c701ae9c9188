/* What a run amounts to. The exit status, the headline of every format, the bot and `track` all read this. */
#pragma once

#include "model/run.h"

typedef enum {
    CONCLUSION_PASS,   /* all that the base was held to still holds */
    CONCLUSION_REVIEW, /* nothing failed, but something of that could not be shown */
    CONCLUSION_FAIL,
} ConclusionKind;
extern const char *const CONCLUSION_NAMES[];

typedef enum {
    DOUBT_NONE,
    DOUBT_NOT_COMPARED,
    DOUBT_RESULTS_CHANGED,
    DOUBT_WORKLOAD_CHANGED,
    DOUBT_COVERAGE_LOST,
    DOUBT_UNDECIDED
} DoubtKind;
extern const char *const DOUBT_NAMES[];

/* Which doubt a note raises. */
DoubtKind doubt_raised_by(const Reason *note);

typedef struct {
    DoubtKind kind;
    const char *name; /* of the row or case, borrowed; NULL where it is about the whole table */
    Reason *reason;
} Doubt;

typedef struct {
    ConclusionKind kind;
    gboolean new_fault, newly_skipped, slower; /* each makes it fail; a fault that has grown counts as new */
    GArray *doubts;                            /* Doubt: at most one of each kind for a name */
} Conclusion;

/* The caller clears it, before the run is freed. */
Conclusion run_conclusion(const Run *run, Metric metric);
void conclusion_clear(Conclusion *conclusion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conclusion, conclusion_clear)
