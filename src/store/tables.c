/* The lists say which field of a run goes in which column. Saving and loading both follow them. */
#include "store/tables.h"

#include "store/record.h"

/* Where a line belongs. Each table's key is some of these. */
typedef struct {
    gint64 run_id;
    guint item;     /* a row's or a check's position in the run */
    guint position; /* within that, or within a side */
    Side side;
    Metric metric;
} Place;

#define FIELD(column, type, record, member)                                                                  \
    { (column), (type), offsetof(record, member), NULL }
#define NAMED(column, names, record, member)                                                                 \
    { (column), FIELD_NAME, offsetof(record, member), (names) }
#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})

#define RUN_ID FIELD("run_id", FIELD_INT64, Place, run_id)
#define ROW_NO FIELD("row_no", FIELD_UINT, Place, item)
#define CHECK_NO FIELD("check_no", FIELD_UINT, Place, item)
#define POSITION FIELD("position", FIELD_UINT, Place, position)
#define SIDE NAMED("side", SIDE_NAMES, Place, side)
#define METRIC NAMED("metric", METRIC_NAMES, Place, metric)

/* `in` leads from the record to its Result, and is empty where the record is the Result. */
#define RESULT_FIELDS(record, in)                                                                            \
    FIELD("base_median_ns", FIELD_REAL, record, in spread[SIDE_BASE].median_ns),                             \
        FIELD("base_iqr_ns", FIELD_REAL, record, in spread[SIDE_BASE].iqr_ns),                               \
        FIELD("head_median_ns", FIELD_REAL, record, in spread[SIDE_HEAD].median_ns),                         \
        FIELD("head_iqr_ns", FIELD_REAL, record, in spread[SIDE_HEAD].iqr_ns),                               \
        FIELD("ratio", FIELD_REAL, record, in ratio), FIELD("low", FIELD_REAL, record, in low),              \
        FIELD("high", FIELD_REAL, record, in high), NAMED("verdict", VERDICT_NAMES, record, in verdict),     \
        NAMED("clause", CLAUSE_NAMES, record, in clause), FIELD("note", FIELD_WORDS, record, in notes),      \
        FIELD("reasons", FIELD_REASONS, record, in notes)

static const Field RUN_FIELDS[] = {
    FIELD("key", FIELD_TEXT, Run, key),
    NAMED("kind", RUN_KIND_NAMES, Run, kind),
    FIELD("started_at", FIELD_TEXT, Run, started_at),
    FIELD("version", FIELD_TEXT, Run, version),
    FIELD("host", FIELD_TEXT, Run, host),
    FIELD("seed", FIELD_UINT, Run, seed),
    NAMED("metric", METRIC_NAMES, Run, metric),
    FIELD("table_rows", FIELD_UINT, Run, table_rows),
    FIELD("shard", FIELD_UINT, Run, shard),
    FIELD("shards", FIELD_UINT, Run, shards),
    FIELD("table_key", FIELD_TEXT, Run, table_key),
    FIELD("elapsed_s", FIELD_REAL, Run, elapsed_s),
    {0},
};
static const SqlTable RUNS_TABLE = {"runs", FIELDS(FIELD("id", FIELD_INT64, Place, run_id)), 1, RUN_FIELDS};

static const Field SIDE_FIELDS[] = {
    FIELD("label", FIELD_TEXT, Provenance, label),
    FIELD("commit_hash", FIELD_TEXT, Provenance, commit),
    FIELD("dirty", FIELD_UINT, Provenance, dirty),
    FIELD("source_hash", FIELD_TEXT, Provenance, source_hash),
    FIELD("options", FIELD_TEXT, Provenance, options),
    FIELD("device", FIELD_TEXT, Provenance, device),
    FIELD("runtime", FIELD_TEXT, Provenance, runtime),
    FIELD("driver", FIELD_TEXT, Provenance, driver),
    {0},
};
static const SqlTable SIDES_TABLE = {"sides", FIELDS(RUN_ID, SIDE), 1, SIDE_FIELDS};
static const SqlTable ENVIRONMENT_TABLE = {"side_environment", FIELDS(RUN_ID, SIDE, POSITION), 2,
                                           FIELDS({"setting", FIELD_TEXT, 0, NULL})};

static const Field ROW_FIELDS[] = {
    FIELD("name", FIELD_TEXT, Row, name),
    FIELD("is_process", FIELD_UINT, Row, is_process),
    FIELD("threshold_pct", FIELD_REAL, Row, threshold_pct),
    FIELD("base_bytes", FIELD_REAL, Row, bytes[SIDE_BASE]),
    FIELD("head_bytes", FIELD_REAL, Row, bytes[SIDE_HEAD]),
    FIELD("base_flops", FIELD_REAL, Row, flops[SIDE_BASE]),
    FIELD("head_flops", FIELD_REAL, Row, flops[SIDE_HEAD]),
    FIELD("dropped", FIELD_UINT, Row, dropped),
    FIELD("base_launches", FIELD_REAL, Row, launches[SIDE_BASE]),
    FIELD("head_launches", FIELD_REAL, Row, launches[SIDE_HEAD]),
    {0},
};
static const SqlTable ROWS_TABLE = {"run_rows", FIELDS(RUN_ID, ROW_NO), 1, ROW_FIELDS};
static const SqlTable RESULTS_TABLE = {"row_results", FIELDS(RUN_ID, ROW_NO, METRIC), 2,
                                       FIELDS(RESULT_FIELDS(Result, ))};
static const SqlTable PHASES_TABLE = {
    "row_phases", FIELDS(RUN_ID, ROW_NO, POSITION), 2,
    FIELDS(FIELD("phase", FIELD_TEXT, Phase, name), RESULT_FIELDS(Phase, result.))};

static const Field ROUND_FIELDS[] = {
    FIELD("round", FIELD_UINT, Round, number),
    FIELD("block", FIELD_UINT, Round, block),
    FIELD("pairs", FIELD_UINT, Round, pairs),
    FIELD("base_device_ns", FIELD_REAL, Round, median_ns[SIDE_BASE][METRIC_DEVICE]),
    FIELD("head_device_ns", FIELD_REAL, Round, median_ns[SIDE_HEAD][METRIC_DEVICE]),
    FIELD("device_log_ratio", FIELD_REAL, Round, log_ratio[METRIC_DEVICE]),
    FIELD("base_wall_ns", FIELD_REAL, Round, median_ns[SIDE_BASE][METRIC_WALL]),
    FIELD("head_wall_ns", FIELD_REAL, Round, median_ns[SIDE_HEAD][METRIC_WALL]),
    FIELD("wall_log_ratio", FIELD_REAL, Round, log_ratio[METRIC_WALL]),
    {0},
};
static const SqlTable ROUNDS_TABLE = {"row_rounds", FIELDS(RUN_ID, ROW_NO, POSITION), 2, ROUND_FIELDS};
static const SqlTable SAMPLES_TABLE = {"raw_samples", FIELDS(RUN_ID, ROW_NO, POSITION, SIDE, METRIC), 3,
                                       FIELDS({"samples_ns", FIELD_SAMPLES, 0, NULL})};

static const Field CHECK_FIELDS[] = {
    FIELD("name", FIELD_TEXT, Check, name),
    NAMED("side", SIDE_NAMES, Check, side),
    NAMED("status", CHECK_STATUS_NAMES, Check, status),
    FIELD("reason", FIELD_WORDS, Check, reason),
    FIELD("reasons", FIELD_REASONS, Check, reason),
    FIELD("repeat", FIELD_TEXT, Check, repeat),
    {0},
};
static const SqlTable CHECKS_TABLE = {"checks", FIELDS(RUN_ID, CHECK_NO), 1, CHECK_FIELDS};

static const Field FAULT_FIELDS[] = {
    NAMED("kind", FAULT_KIND_NAMES, Fault, kind),
    NAMED("standing", FAULT_STANDING_NAMES, Fault, standing),
    FIELD("buffer", FIELD_TEXT, Fault, buffer),
    FIELD("has_index", FIELD_UINT, Fault, has_index),
    FIELD("first_index", FIELD_INT64, Fault, index),
    FIELD("count", FIELD_INT64, Fault, count),
    FIELD("message", FIELD_WORDS, Fault, reason),
    FIELD("reasons", FIELD_REASONS, Fault, reason),
    {0},
};
static const SqlTable FAULTS_TABLE = {"check_faults", FIELDS(RUN_ID, CHECK_NO, POSITION), 2, FAULT_FIELDS};
static const SqlTable NOT_RUN_TABLE = {
    "check_not_run", FIELDS(RUN_ID, CHECK_NO, POSITION), 2,
    FIELDS({"detector", FIELD_WORDS, 0, NULL}, {"reasons", FIELD_REASONS, 0, NULL})};

static const SqlTable NOTES_TABLE = {
    "check_notes", FIELDS(RUN_ID, CHECK_NO, POSITION), 2,
    FIELDS({"note", FIELD_WORDS, 0, NULL}, {"reasons", FIELD_REASONS, 0, NULL})};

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
    for (place.position = 0; place.position < check->notes->len; place.position++)
        record_insert(connection, &NOTES_TABLE, &place, (const void *)&check->notes->pdata[place.position]);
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
        select_pointers(connection, &NOTES_TABLE, place, check->notes);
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
