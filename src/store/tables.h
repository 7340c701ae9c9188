/* Which field of a run goes in which column. Saving and loading both follow these lists. */
#pragma once

#include "model/run.h"
#include "store/record.h"

/* Where a line belongs. Each table's key is some of these. */
typedef struct {
    gint64 run_id;
    guint item;     /* a row's or a check's position in the run */
    guint position; /* within that, or within a side */
    Side side;
    Metric metric;
} Place;

/*                                         the record of a line */
extern const Table RUNS_TABLE;        /* Run */
extern const Table SIDES_TABLE;       /* Provenance */
extern const Table ENVIRONMENT_TABLE; /* char * */
extern const Table ROWS_TABLE;        /* Row */
extern const Table RESULTS_TABLE;     /* Result */
extern const Table PHASES_TABLE;      /* Phase */
extern const Table ROUNDS_TABLE;      /* Round */
extern const Table SAMPLES_TABLE;     /* GArray * */
extern const Table CHECKS_TABLE;      /* Check */
extern const Table FAULTS_TABLE;      /* Fault */
extern const Table NOT_RUN_TABLE;     /* char * */

/* Both work inside the caller's transaction. This one returns the id that it gave the run. */
gint64 tables_append_run(Connection *connection, const Run *run);
/* NULL where there is no such run. The caller owns it. */
Run *tables_select_run(Connection *connection, gint64 id, gboolean with_samples);
