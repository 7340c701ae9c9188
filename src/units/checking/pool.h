/* Checks cases in worker processes, several at a time. A case that kills its worker stops no other. */
#pragma once

#include "model/plan.h"
#include "protocol/client.h"
#include "support/progress.h"
#include "units/checking/failure.h"

typedef struct {
    const char *name;
    Plan *plans[SIDE_COUNT]; /* NULL where a side lacks the case */
    /* Set by cases_check(); the checks then belong to the caller. */
    Check *checks[SIDE_COUNT];
    gboolean workload_changed;
} Case;

typedef struct {
    const Setup *setup;
    GPtrArray *cases;    /* Case */
    gboolean same_suite; /* the sides' suites describe the same work */
    gboolean deep;
    gboolean will_time;
    Progress progress;
    /* Each side's description; set by cases_check(), for the caller to release. */
    json_t *devices[SIDE_COUNT];
    /* Set where a fill, `expect` or `verify` read a file that the suite had not read before. */
    gboolean read_late;
} CheckJob;

/* Faults are results. An error is a mistake in a suite, or a missing device. */
gboolean cases_check(CheckJob *job, GError **error);

/* Whether both sides have the case, and would build and run the very same thing. */
gboolean case_is_unchanged(const Case *subject, const Setup *setup, gboolean same_suite);
