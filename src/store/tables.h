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
extern const SqlTable RUNS_TABLE;        /* Run */
extern const SqlTable SIDES_TABLE;       /* Provenance */
extern const SqlTable ENVIRONMENT_TABLE; /* char * */
extern const SqlTable ROWS_TABLE;        /* Row */
extern const SqlTable RESULTS_TABLE;     /* Result */
extern const SqlTable PHASES_TABLE;      /* Phase */
extern const SqlTable ROUNDS_TABLE;      /* Round */
extern const SqlTable SAMPLES_TABLE;     /* GArray * */
extern const SqlTable CHECKS_TABLE;      /* Check */
extern const SqlTable FAULTS_TABLE;      /* Fault */
extern const SqlTable NOT_RUN_TABLE;     /* Reason * */

/* Both work inside the caller's transaction. This one returns the id that it gave the run. */
gint64 tables_append_run(Connection *connection, const Run *run);
/* NULL where there is no such run. The caller owns it. */
Run *tables_select_run(Connection *connection, gint64 id, gboolean with_samples);
