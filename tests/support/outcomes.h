/* Holds the "checks" of a sandbox's last output to a table. Any failure aborts. */
#pragma once

#include "support/sandbox.h"

typedef struct {
    const char *name;
    const char *status;
    /* One of its faults, as "kind buffer index count" with - for null; a start of that will do. NULL: none.
     */
    const char *fault;
    const char *text; /* in that fault's message, or the check's reason or notes; may be NULL */
} Outcome;

/* The head's check. */
void assert_outcome(const Sandbox *box, const Outcome *outcome);
#define assert_outcomes(box, table) assert_each_outcome((box), (table), G_N_ELEMENTS(table))
void assert_each_outcome(const Sandbox *box, const Outcome *outcomes, size_t count);

/* Each check whose name ends so has passed without a fault, and there are that many. */
void assert_all_clean(const Sandbox *box, const char *ending, size_t count);

/* The message of the head's first fault. */
const char *first_message(const Sandbox *box, const char *name);

/* Runs `clgauge check` on a suite of tests/suites, for JSON. */
#define check_suite(box, status, suite, options)                                                             \
    sandbox_expect((box), (status),                                                                          \
                   "clgauge check --format json --suite \"$SOURCE_DIR/tests/suites/%s.lua\" %s", (suite),    \
                   (options))
