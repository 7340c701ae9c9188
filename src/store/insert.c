#include "store/tables.h"

static void insert_side(Connection *connection, Place place, const Provenance *side) {
    record_insert(connection, &SIDES_TABLE, &place, side);
    for (place.position = 0; side->environment[place.position]; place.position++)
        record_insert(connection, &ENVIRONMENT_TABLE, &place, &side->environment[place.position]);
}

static void insert_round(Connection *connection, Place place, const Round *round) {
    record_insert(connection, &ROUNDS_TABLE, &place, round);
    for (place.side = 0; place.side < SIDE_COUNT; place.side++) {
        for (place.metric = 0; place.metric < METRIC_COUNT; place.metric++) {
            const GArray *samples_ns = round->samples_ns[place.side][place.metric];
            if (samples_ns->len > 0)
                record_insert(connection, &SAMPLES_TABLE, &place, &samples_ns);
        }
    }
}

static void insert_row(Connection *connection, Place place, const Row *row) {
    record_insert(connection, &ROWS_TABLE, &place, row);
    for (place.metric = 0; place.metric < METRIC_COUNT; place.metric++)
        record_insert(connection, &RESULTS_TABLE, &place, &row->results[place.metric]);
    for (place.position = 0; place.position < row->phases->len; place.position++)
        record_insert(connection, &PHASES_TABLE, &place, row->phases->pdata[place.position]);
    for (place.position = 0; place.position < row->rounds->len; place.position++)
        insert_round(connection, place, row->rounds->pdata[place.position]);
}

static void insert_check(Connection *connection, Place place, const Check *check) {
    record_insert(connection, &CHECKS_TABLE, &place, check);
    for (place.position = 0; place.position < check->faults->len; place.position++)
        record_insert(connection, &FAULTS_TABLE, &place, check->faults->pdata[place.position]);
    for (place.position = 0; place.position < check->not_run->len; place.position++)
        record_insert(connection, &NOT_RUN_TABLE, &place,
                      (const void *)&check->not_run->pdata[place.position]);
}

gint64 tables_append_run(Connection *connection, const Run *run) {
    /* The sequence remembers deleted runs too, so an id never comes to mean another run. */
    gint64 id = connection_integer(connection, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'") + 1;
    Place place = {.run_id = id};
    record_insert(connection, &RUNS_TABLE, &place, run);
    for (place.side = run_has_base(run) ? SIDE_BASE : SIDE_HEAD; place.side < SIDE_COUNT; place.side++)
        insert_side(connection, place, &run->sides[place.side]);
    for (place.item = 0; place.item < run->rows->len; place.item++)
        insert_row(connection, place, run->rows->pdata[place.item]);
    for (place.item = 0; place.item < run->checks->len; place.item++)
        insert_check(connection, place, run->checks->pdata[place.item]);
    return id;
}
