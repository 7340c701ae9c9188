#include "store/tables.h"

static void select_pointers(Connection *connection, const SqlTable *table, Place place, GPtrArray *items) {
    for (Cursor cursor = record_select(connection, table, &place); record_next(&cursor, &place);) {
        void *item = NULL;
        record_read(&cursor, (void *)&item);
        g_ptr_array_add(items, item);
    }
}

static void select_sides(Connection *connection, Place place, Run *run) {
    for (Cursor cursor = record_select(connection, &SIDES_TABLE, &place); record_next(&cursor, &place);) {
        Provenance *side = &run->sides[place.side];
        record_read(&cursor, side);
        GPtrArray *settings = g_ptr_array_new();
        select_pointers(connection, &ENVIRONMENT_TABLE, place, settings);
        g_ptr_array_add(settings, NULL);
        g_strfreev(side->environment);
        side->environment = (char **)g_ptr_array_free(settings, FALSE);
    }
}

static void select_samples(Connection *connection, Place place, Round *round) {
    for (Cursor cursor = record_select(connection, &SAMPLES_TABLE, &place); record_next(&cursor, &place);)
        record_read(&cursor, &round->samples_ns[place.side][place.metric]);
}

static void select_row_parts(Connection *connection, Place place, gboolean with_samples, Row *row) {
    for (Cursor cursor = record_select(connection, &RESULTS_TABLE, &place); record_next(&cursor, &place);)
        record_read(&cursor, &row->results[place.metric]);
    for (Cursor cursor = record_select(connection, &PHASES_TABLE, &place); record_next(&cursor, &place);)
        record_read(&cursor, row_add_phase(row, NULL));
    for (Cursor cursor = record_select(connection, &ROUNDS_TABLE, &place); record_next(&cursor, &place);) {
        Round *round = row_add_round(row, 0);
        record_read(&cursor, round);
        if (with_samples)
            select_samples(connection, place, round);
    }
}

static void select_rows(Connection *connection, Place place, gboolean with_samples, Run *run) {
    for (Cursor cursor = record_select(connection, &ROWS_TABLE, &place); record_next(&cursor, &place);) {
        Row *row = run_add_row(run, NULL);
        record_read(&cursor, row);
        select_row_parts(connection, place, with_samples, row);
    }
}

static void select_checks(Connection *connection, Place place, Run *run) {
    for (Cursor cursor = record_select(connection, &CHECKS_TABLE, &place); record_next(&cursor, &place);) {
        Check *check = check_new(NULL, SIDE_HEAD);
        g_ptr_array_add(run->checks, check);
        /* Adding a fault changes the status, so the stored status is read after the faults. */
        for (Cursor faults = record_select(connection, &FAULTS_TABLE, &place); record_next(&faults, &place);)
            record_read(&faults, check_add_fault(check, FAULT_CRASH, NULL, NULL));
        record_read(&cursor, check);
        select_pointers(connection, &NOT_RUN_TABLE, place, check->not_run);
    }
}

Run *tables_select_run(Connection *connection, gint64 id, gboolean with_samples) {
    Place place = {.run_id = id};
    Cursor cursor = record_select(connection, &RUNS_TABLE, &place);
    if (!record_next(&cursor, &place))
        return NULL;
    Run *run = run_new(RUN_PLAIN);
    run->id = id;
    record_read(&cursor, run);
    select_sides(connection, place, run);
    select_rows(connection, place, with_samples, run);
    select_checks(connection, place, run);
    return run;
}
