#include "store/schema.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/error.h"

#define APPLICATION_ID 0x636c6761 /* "clga" */
#define SCHEMA_VERSION 2

#define RESULT_COLUMNS                                                                                       \
    "  base_median_ns REAL, base_iqr_ns REAL, head_median_ns REAL, head_iqr_ns REAL,\n"                      \
    "  ratio REAL, low REAL, high REAL, verdict TEXT NOT NULL, note TEXT,\n"

/* Every key starts with the run's id and goes on with positions within the run. So a new run only appends to
 * each table, however large that is, and a copy in another database differs in that one column. */
static const char TABLES[] =
    "CREATE TABLE runs (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, started_at TEXT,\n"
    "  version TEXT, host TEXT, seed INTEGER, metric TEXT NOT NULL, table_rows INTEGER, elapsed_s REAL,\n"
    "  shard INTEGER, shards INTEGER, table_key TEXT);\n"
    "CREATE INDEX runs_by_table ON runs (table_key, shard) WHERE table_key IS NOT NULL;\n"

    "CREATE TABLE sides (\n"
    "  run_id INTEGER, side TEXT, label TEXT, commit_hash TEXT, dirty INTEGER, source_hash TEXT,\n"
    "  options TEXT, device TEXT, runtime TEXT, driver TEXT,\n"
    "  PRIMARY KEY (run_id, side)) WITHOUT ROWID;\n"

    "CREATE TABLE side_environment (\n"
    "  run_id INTEGER, side TEXT, position INTEGER, setting TEXT NOT NULL,\n"
    "  PRIMARY KEY (run_id, side, position)) WITHOUT ROWID;\n"

    "CREATE TABLE run_rows (\n"
    "  run_id INTEGER, row_no INTEGER, name TEXT NOT NULL, is_process INTEGER, threshold_pct REAL,\n"
    "  base_bytes REAL, head_bytes REAL, base_flops REAL, head_flops REAL, dropped INTEGER,\n"
    "  base_launches REAL, head_launches REAL,\n"
    "  PRIMARY KEY (run_id, row_no)) WITHOUT ROWID;\n"
    "CREATE INDEX run_rows_by_name ON run_rows (run_id, name);\n"

    "CREATE TABLE row_results (\n"
    "  run_id INTEGER, row_no INTEGER, metric TEXT,\n" RESULT_COLUMNS
    "  PRIMARY KEY (run_id, row_no, metric)) WITHOUT ROWID;\n"

    "CREATE TABLE row_phases (\n"
    "  run_id INTEGER, row_no INTEGER, position INTEGER, phase TEXT NOT NULL,\n" RESULT_COLUMNS
    "  PRIMARY KEY (run_id, row_no, position)) WITHOUT ROWID;\n"

    "CREATE TABLE row_rounds (\n"
    "  run_id INTEGER, row_no INTEGER, position INTEGER, round INTEGER, block INTEGER, pairs INTEGER,\n"
    "  base_device_ns REAL, head_device_ns REAL, device_log_ratio REAL,\n"
    "  base_wall_ns REAL, head_wall_ns REAL, wall_log_ratio REAL,\n"
    "  PRIMARY KEY (run_id, row_no, position)) WITHOUT ROWID;\n"

    /* Its lines are long, which a table with a rowid packs more tightly. */
    "CREATE TABLE raw_samples (\n"
    "  run_id INTEGER, row_no INTEGER, position INTEGER, side TEXT, metric TEXT, samples_ns TEXT NOT NULL,\n"
    "  PRIMARY KEY (run_id, row_no, position, side, metric));\n"

    "CREATE TABLE checks (\n"
    "  run_id INTEGER, check_no INTEGER, name TEXT NOT NULL, side TEXT NOT NULL, status TEXT NOT NULL,\n"
    "  reason TEXT, repeat TEXT,\n"
    "  PRIMARY KEY (run_id, check_no)) WITHOUT ROWID;\n"

    "CREATE TABLE check_faults (\n"
    "  run_id INTEGER, check_no INTEGER, position INTEGER, kind TEXT NOT NULL, standing TEXT NOT NULL,\n"
    "  buffer TEXT, has_index INTEGER, first_index INTEGER, count INTEGER, message TEXT NOT NULL,\n"
    "  PRIMARY KEY (run_id, check_no, position)) WITHOUT ROWID;\n"

    "CREATE TABLE check_not_run (\n"
    "  run_id INTEGER, check_no INTEGER, position INTEGER, detector TEXT NOT NULL,\n"
    "  PRIMARY KEY (run_id, check_no, position)) WITHOUT ROWID;\n";

/* A link's key starts with its commit, so that tracking one more only appends. */
static const char HISTORY[] =
    "CREATE TABLE commits (\n"
    "  id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, parent_id INTEGER, date TEXT, subject TEXT,\n"
    "  followed_at INTEGER);\n"

    "CREATE TABLE series (\n"
    "  id INTEGER PRIMARY KEY, name TEXT NOT NULL, hardware TEXT NOT NULL, device TEXT NOT NULL,\n"
    "  metric TEXT NOT NULL, UNIQUE (name, hardware));\n"

    "CREATE TABLE machines (\n"
    "  id INTEGER PRIMARY KEY, host TEXT NOT NULL, runtime TEXT NOT NULL, driver TEXT NOT NULL,\n"
    "  UNIQUE (host, runtime, driver));\n"

    "CREATE TABLE links (\n"
    "  commit_id INTEGER, series_id INTEGER, is_anchor INTEGER, base_id INTEGER, machine_id INTEGER,\n"
    "  run_id INTEGER, kind TEXT, note TEXT,\n"
    "  device_verdict TEXT, device_ns REAL, device_growth REAL, device_margin REAL,\n"
    "  wall_verdict TEXT, wall_ns REAL, wall_growth REAL, wall_margin REAL,\n"
    "  PRIMARY KEY (commit_id, series_id, is_anchor)) WITHOUT ROWID;\n"

    "CREATE VIEW tracked AS SELECT\n"
    "  name, device, head.hash AS commit_hash, head.date, head.subject, base.hash AS base_commit,\n"
    "  ifnull(kind, 'unchanged') AS kind, note, run_id, host, runtime, driver,\n"
    "  ifnull(device_verdict, 'same') AS device_verdict, device_ns, device_growth, device_margin,\n"
    "  ifnull(wall_verdict, 'same') AS wall_verdict, wall_ns, wall_growth, wall_margin\n"
    "FROM links JOIN series ON series.id = series_id JOIN machines ON machines.id = machine_id\n"
    "  JOIN commits head ON head.id = commit_id LEFT JOIN commits base ON base.id = base_id;\n";

/* Foreign keys would do nothing in the sqlite3 shell, where they are off by default. */
static const char TRIGGERS[] = "CREATE TRIGGER delete_run AFTER DELETE ON runs BEGIN\n"
                               "  DELETE FROM sides WHERE run_id = old.id;\n"
                               "  DELETE FROM side_environment WHERE run_id = old.id;\n"
                               "  DELETE FROM run_rows WHERE run_id = old.id;\n"
                               "  DELETE FROM row_results WHERE run_id = old.id;\n"
                               "  DELETE FROM row_phases WHERE run_id = old.id;\n"
                               "  DELETE FROM row_rounds WHERE run_id = old.id;\n"
                               "  DELETE FROM raw_samples WHERE run_id = old.id;\n"
                               "  DELETE FROM checks WHERE run_id = old.id;\n"
                               "  DELETE FROM check_faults WHERE run_id = old.id;\n"
                               "  DELETE FROM check_not_run WHERE run_id = old.id;\n"
                               "END;\n";

/* CROSS JOIN fixes the order of the loops, so that a search by name uses the index, run by run. */
static const char VIEWS[] =
    "DROP VIEW IF EXISTS results; CREATE VIEW results AS SELECT\n"
    "  runs.id AS run_id, started_at, kind, name, r.metric,\n"
    "  base_median_ns, base_iqr_ns, head_median_ns, head_iqr_ns, ratio, low, high, verdict, note,\n"
    "  threshold_pct, nullif(head_bytes, 0) / head_median_ns AS head_gb_per_s,\n"
    "  base.label AS base_label, base.commit_hash AS base_commit,\n"
    "  head.label AS head_label, head.commit_hash AS head_commit, head.dirty AS head_dirty,\n"
    "  head.device, head.driver, host, clause, reasons\n"
    "FROM runs CROSS JOIN run_rows ON run_rows.run_id = runs.id\n"
    "  CROSS JOIN row_results r USING (run_id, row_no)\n"
    "  LEFT JOIN sides base ON base.run_id = runs.id AND base.side = 'base'\n"
    "  LEFT JOIN sides head ON head.run_id = runs.id AND head.side = 'head';\n"

    "DROP VIEW IF EXISTS phases; CREATE VIEW phases AS SELECT\n"
    "  run_id, name, phase, base_median_ns, base_iqr_ns, head_median_ns, head_iqr_ns,\n"
    "  ratio, low, high, verdict, note, clause, reasons\n"
    "FROM run_rows JOIN row_phases USING (run_id, row_no);\n"

    "DROP VIEW IF EXISTS rounds; CREATE VIEW rounds AS SELECT\n"
    "  run_id, name, round, block, pairs, base_device_ns, head_device_ns, device_log_ratio,\n"
    "  base_wall_ns, head_wall_ns, wall_log_ratio\n"
    "FROM run_rows JOIN row_rounds USING (run_id, row_no);\n"

    "DROP VIEW IF EXISTS samples; CREATE VIEW samples AS SELECT\n"
    "  run_id, name, round, sample.key AS pair, side, metric, sample.value AS ns\n"
    "FROM run_rows JOIN row_rounds USING (run_id, row_no)\n"
    "  JOIN raw_samples USING (run_id, row_no, position), json_each(samples_ns) AS sample;\n"

    "DROP VIEW IF EXISTS faults; CREATE VIEW faults AS SELECT\n"
    "  run_id, name, side, status, kind, standing, buffer,\n"
    "  CASE WHEN has_index THEN first_index END AS first_index, nullif(count, 0) AS count, message, repeat,\n"
    "  check_faults.reasons\n"
    "FROM checks JOIN check_faults USING (run_id, check_no);\n";

/* A reason that version 1 stored in words keeps them, and gets the kind that code once told from them. */
#define REASONS(words, kind)                                                                                 \
    "iif(" words " IS NULL, NULL, json_array(json_object('kind', " kind ", 'text', " words ")))"
#define NOTES REASONS("note", "iif(instr(note, 'workload changed'), 'workload-changed', 'text')")
#define SHOWN_BY                                                                                             \
    "CASE WHEN kind = 'wrong-value' AND instr(message, ', the base has ') THEN 'unlike-base'"                \
    " WHEN instr(message, 'while being timed') THEN 'error-while-timed' ELSE 'text' END"

/* TABLES are those of version 1. Version 2 adds these columns, with these values for the lines that exist. */
static const struct {
    const char *table, *columns[3], *values[3];
} ADDED[] = {
    {"row_results", {"clause", "reasons"}, {"'unknown'", NOTES}},
    {"row_phases", {"clause", "reasons"}, {"'unknown'", NOTES}},
    {"checks", {"reasons"}, {REASONS("reason", "'text'")}},
    {"check_faults", {"reasons"}, {REASONS("message", SHOWN_BY)}},
    {"check_not_run", {"reasons"}, {REASONS("detector", "'text'")}},
};

static gboolean check_identity(const char *path, gint64 application_id, gint64 version, GError **error) {
    if (application_id != APPLICATION_ID || version < 1)
        return fail(error, "%s is not a clgauge database, and was left as it is; name another file with --db",
                    path);
    if (version > SCHEMA_VERSION)
        return fail(error,
                    "%s was written by a newer clgauge (schema version %" G_GINT64_FORMAT ", and this one "
                    "knows %d), and was left as it is; update clgauge, or name another file with --db",
                    path, version, SCHEMA_VERSION);
    return TRUE;
}

/* The start of an SQLite file. Its numbers are big-endian. */
typedef struct {
    char magic[16];
    char before_version[44];
    guint32 user_version;
    char before_id[4];
    guint32 application_id;
} FileHeader;

gboolean schema_check_file(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 && errno == ENOENT)
        return TRUE;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return fail(error, "cannot read the database %s: %s; name another file with --db", path,
                    g_strerror(errno));
    FileHeader header = {0};
    gboolean is_regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    ssize_t length = is_regular ? read(file, &header, sizeof header) : -1;
    close(file);
    gboolean is_sqlite = memcmp(header.magic, "SQLite format 3", sizeof header.magic) == 0;
    return length == 0 || check_identity(path, is_sqlite ? GUINT32_FROM_BE(header.application_id) : 0,
                                         GUINT32_FROM_BE(header.user_version), error);
}

gboolean schema_is_present(Connection *connection) {
    gint64 application_id = connection_integer(connection, "PRAGMA application_id");
    gint64 version = connection_integer(connection, "PRAGMA user_version");
    return application_id != 0 && !connection->failure &&
           check_identity(connection->path, application_id, version, &connection->failure);
}

/* A reader of version 1 gets this table too, empty and temporary. */
#define CHECK_NOTES                                                                                          \
    "TABLE check_notes (\n"                                                                                  \
    "  run_id INTEGER, check_no INTEGER, position INTEGER, note TEXT NOT NULL, reasons TEXT,\n"              \
    "  PRIMARY KEY (run_id, check_no, position)) WITHOUT ROWID;\n"
static const char NOTES_TRIGGER[] = "CREATE TRIGGER delete_run_notes AFTER DELETE ON runs BEGIN\n"
                                    "  DELETE FROM check_notes WHERE run_id = old.id;\n"
                                    "END;\n";

static void add_version_2(Connection *connection, gboolean in_place) {
    g_autoptr(GString) sql = g_string_new(in_place ? "CREATE " CHECK_NOTES : "CREATE TEMP " CHECK_NOTES);
    g_string_append(sql, in_place ? NOTES_TRIGGER : "");
    for (size_t i = 0; i < G_N_ELEMENTS(ADDED); i++) {
        const char *table = ADDED[i].table;
        if (!in_place)
            g_string_append_printf(sql, "CREATE TEMP VIEW %s AS SELECT *", table);
        for (size_t c = 0; ADDED[i].columns[c]; c++) {
            const char *column = ADDED[i].columns[c];
            if (in_place)
                g_string_append_printf(sql, "ALTER TABLE %s ADD %s TEXT; UPDATE %s SET %s = %s;", table,
                                       column, table, column, ADDED[i].values[c]);
            else
                g_string_append_printf(sql, ", %s AS %s", ADDED[i].values[c], column);
        }
        if (!in_place)
            g_string_append_printf(sql, " FROM main.%s;", table);
    }
    connection_execute(connection, sql->str);
}

static gboolean is_old(Connection *connection) {
    return schema_is_present(connection) &&
           connection_integer(connection, "PRAGMA user_version") < SCHEMA_VERSION;
}

gboolean schema_prepare_for_writing(Connection *connection) {
    gboolean is_new = !schema_is_present(connection);
    gboolean changes = is_new || is_old(connection);
    schema_stamp(connection);
    if (is_new) {
        connection_execute(connection, TABLES);
        connection_execute(connection, HISTORY);
        connection_execute(connection, TRIGGERS);
    }
    if (changes) {
        add_version_2(connection, TRUE);
        connection_execute(connection, VIEWS);
    }
    return changes;
}

void schema_prepare_for_reading(Connection *connection) {
    if (is_old(connection))
        add_version_2(connection, FALSE);
}

void schema_stamp(Connection *connection) {
    connection_execute(connection, "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
    connection_execute(connection, "PRAGMA user_version = " G_STRINGIFY(SCHEMA_VERSION));
}
