/* Turns the files, ids and addresses of Oclgrind's reports into those that the suite's author knows. */
#pragma once

#include "units/simulation/log.h"
#include "units/simulation/reports.h"

typedef struct {
    const char *space; /* "global", "local", "private" or "constant"; NULL where the report has none */
    guint64 allocation;
    gint64 offset;        /* in bytes; negative before the start */
    const Buffer *buffer; /* NULL where the memory is not one of the plan's */
} Address;

Address address_of(const SimulatedLaunch *launch, const Report *report);

/* A new reason with the facts `launch`, `memory`, `buffer` and `index`, and `file`, `line` and `item` of the
 * first actor. Those of the second start with `other_`. It has only the facts that the report gives. */
Reason *reason_of_report(ReasonKind kind, const SimulatedLaunch *launch, const Report *report);
