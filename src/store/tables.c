#include "store/tables.h"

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
const SqlTable RUNS_TABLE = {"runs", FIELDS(FIELD("id", FIELD_INT64, Place, run_id)), 1, RUN_FIELDS};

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
const SqlTable SIDES_TABLE = {"sides", FIELDS(RUN_ID, SIDE), 1, SIDE_FIELDS};
const SqlTable ENVIRONMENT_TABLE = {"side_environment", FIELDS(RUN_ID, SIDE, POSITION), 2,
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
const SqlTable ROWS_TABLE = {"run_rows", FIELDS(RUN_ID, ROW_NO), 1, ROW_FIELDS};
const SqlTable RESULTS_TABLE = {"row_results", FIELDS(RUN_ID, ROW_NO, METRIC), 2,
                                FIELDS(RESULT_FIELDS(Result, ))};
const SqlTable PHASES_TABLE = {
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
const SqlTable ROUNDS_TABLE = {"row_rounds", FIELDS(RUN_ID, ROW_NO, POSITION), 2, ROUND_FIELDS};
const SqlTable SAMPLES_TABLE = {"raw_samples", FIELDS(RUN_ID, ROW_NO, POSITION, SIDE, METRIC), 3,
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
const SqlTable CHECKS_TABLE = {"checks", FIELDS(RUN_ID, CHECK_NO), 1, CHECK_FIELDS};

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
const SqlTable FAULTS_TABLE = {"check_faults", FIELDS(RUN_ID, CHECK_NO, POSITION), 2, FAULT_FIELDS};
const SqlTable NOT_RUN_TABLE = {
    "check_not_run", FIELDS(RUN_ID, CHECK_NO, POSITION), 2,
    FIELDS({"detector", FIELD_WORDS, 0, NULL}, {"reasons", FIELD_REASONS, 0, NULL})};
