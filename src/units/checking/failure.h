/* What it means when a worker fails on a case: a fault, a skip, or that the checker should ask for less. */
#pragma once

#include "model/check.h"
#include "protocol/beacon.h"
#include "worker/check/dependence.h"

/* What a check is tried with. Each failure that may be the checker's own doing takes something back. */
typedef struct {
    size_t tight_alignment; /* see DetectOrder */
    ProbeLevel probe_level;
} Attempt;

/* Makes the attempt milder; FALSE where the failure is not the attempt's doing. */
gboolean attempt_retreat(Attempt *attempt, const GError *error, const Beacon *beacon);

/* Records in the check an error that running its case gave. FALSE for one that is not the case's doing. */
gboolean check_absorb(Check *check, const GError *error, const Beacon *beacon);
