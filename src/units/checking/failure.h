/* What it means when a worker fails on a case: a fault, a skip, or that the checker should ask for less. */
#pragma once

#include "protocol/beacon.h"
#include "protocol/messages.h"

/* Makes the order milder; FALSE where the failure is not the order's doing. */
gboolean order_retreat(CheckOrder *order, const GError *failure, const Beacon *beacon);

/* Records in the check a failure that running its case gave. One that is not the case's doing is the error.
 */
gboolean check_absorb(Check *check, const GError *failure, const Beacon *beacon, GError **error);
