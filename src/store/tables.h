/* Copies a whole run to and from its tables. */
#pragma once

#include "store/connection.h"

/* Both work inside the caller's transaction. This one returns the id that it gave the run. */
gint64 tables_append_run(Connection *connection, const Run *run);
/* NULL where there is no such run. The caller owns it. */
Run *tables_select_run(Connection *connection, gint64 id, gboolean with_samples);
