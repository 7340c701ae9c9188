#include "store/upkeep.h"

#include <sys/stat.h>

#include "store/schema.h"
#include "store/tables.h"
#include "support/error.h"
#include "support/scratch.h"

/* Ids differ between databases, so each is looked up by what it stands for. SQLite needs the WHERE clauses to
 * tell an upsert's ON from a join's. */
static const char MERGE_OWNERS[] =
    "INSERT INTO main.commits (hash, date, subject, followed_at)"
    "  SELECT hash, date, subject, followed_at FROM source.commits WHERE true ORDER BY id"
    "  ON CONFLICT (hash) DO UPDATE SET followed_at = excluded.followed_at"
    "  WHERE excluded.followed_at > ifnull(followed_at, 0);"
    "INSERT OR IGNORE INTO main.series (name, hardware, device, metric)"
    "  SELECT name, hardware, device, metric FROM source.series ORDER BY id;"
    "INSERT OR IGNORE INTO main.machines (host, runtime, driver)"
    "  SELECT host, runtime, driver FROM source.machines ORDER BY id;"
    "CREATE TEMP TABLE commit_ids (theirs INTEGER PRIMARY KEY, ours INTEGER);"
    "INSERT INTO commit_ids SELECT s.id, m.id FROM source.commits s JOIN main.commits m USING (hash);"
    "UPDATE main.commits SET parent_id = (SELECT ours FROM source.commits s"
    "  JOIN commit_ids ON theirs = s.parent_id WHERE s.hash = commits.hash) WHERE parent_id IS NULL;";

/* Of two links for one row and commit the stored one stays, unless the other spans fewer commits. */
static const char MERGE_LINKS[] =
    "INSERT INTO main.links SELECT head.ours, ms.id, l.is_anchor, base.ours, mm.id, mr.id, l.kind, l.note,"
    "  l.device_verdict, l.device_ns, l.device_growth, l.device_margin,"
    "  l.wall_verdict, l.wall_ns, l.wall_growth, l.wall_margin"
    " FROM source.links l CROSS JOIN commit_ids head ON head.theirs = l.commit_id"
    "  CROSS JOIN source.series ss ON ss.id = l.series_id"
    "  CROSS JOIN main.series ms ON (ms.name, ms.hardware) = (ss.name, ss.hardware)"
    "  CROSS JOIN source.machines sm ON sm.id = l.machine_id"
    "  CROSS JOIN main.machines mm ON (mm.host, mm.runtime, mm.driver) = (sm.host, sm.runtime, sm.driver)"
    "  LEFT JOIN commit_ids base ON base.theirs = l.base_id"
    "  LEFT JOIN source.runs sr ON sr.id = l.run_id LEFT JOIN main.runs mr ON mr.key = sr.key"
    " WHERE true ON CONFLICT (commit_id, series_id, is_anchor) DO UPDATE SET"
    "  (base_id, machine_id, run_id, kind, note, device_verdict, device_ns, device_growth, device_margin,"
    "   wall_verdict, wall_ns, wall_growth, wall_margin) ="
    "  (excluded.base_id, excluded.machine_id, excluded.run_id, excluded.kind, excluded.note,"
    "   excluded.device_verdict, excluded.device_ns, excluded.device_growth, excluded.device_margin,"
    "   excluded.wall_verdict, excluded.wall_ns, excluded.wall_growth, excluded.wall_margin)"
    " WHERE excluded.base_id IS NOT links.base_id AND (links.base_id IS NULL OR"
    "  excluded.base_id = (SELECT parent_id FROM main.commits WHERE id = links.commit_id))";

static void copy_runs(Connection *connection, Store *source, Imported *imported) {
    sqlite3_stmt *runs = connection_prepare(
        connection, "SELECT id, key IN (SELECT key FROM main.runs) FROM source.runs ORDER BY id");
    while (connection_step(connection, runs)) {
        if (sqlite3_column_int(runs, 1)) {
            imported->known_runs++;
            continue;
        }
        g_autoptr(Run) run =
            store_load(source, sqlite3_column_int64(runs, 0), LOAD_SAMPLES, &connection->failure);
        if (run)
            tables_append_run(connection, run);
        imported->runs++;
    }
}

static gboolean is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Waiting for the source's lock while holding our own would block two imports that run towards each other. So
 * the source is copied first, and the copy is read under our lock. */
static Store *open_copy(Store *source, const char *copy_path, GError **error) {
    Connection *from = store_connection(source);
    Connection *to = connection_open(copy_path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    connection_execute(to, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF");
    sqlite3_backup *backup =
        to->failure ? NULL : sqlite3_backup_init(to->sqlite, "main", from->sqlite, "main");
    int result = backup ? sqlite3_backup_step(backup, -1) : SQLITE_CANTOPEN;
    sqlite3_backup_finish(backup);
    connection_close(to);
    if (result != SQLITE_DONE)
        return fail_null(error, "cannot copy it to a temporary folder (TMPDIR names the place): %s",
                         sqlite3_errstr(result));
    Store *copy = store_open(copy_path, STORE_READ, error);
    if (copy) {
        g_free(store_connection(copy)->path);
        store_connection(copy)->path = g_strdup(from->path);
    }
    return copy;
}

gboolean store_import(Store *store, const char *path, Imported *imported, GError **error) {
    Connection *connection = store_connection(store);
    *imported = (Imported){0};
    g_autoptr(Store) original = store_open(path, STORE_READ, error);
    if (!original || is_same_file(path, connection->path))
        return original != NULL;
    g_autoptr(Scratch) scratch = scratch_new(error);
    g_autofree char *absolute = scratch ? g_build_filename(scratch->path, "source.db", NULL) : NULL;
    g_autoptr(Store) source = scratch ? open_copy(original, absolute, error) : NULL;
    if (!source)
        return FALSE;
    connection_step(connection, connection_bind(connection, "ATTACH ? AS source", "t", absolute));
    /* BEGIN IMMEDIATE would lock the source for writing too. */
    connection_execute(connection, "BEGIN");
    schema_stamp(connection);
    if (connection_integer(connection, "PRAGMA source.application_id") != 0) {
        copy_runs(connection, source, imported);
        connection_execute(connection, MERGE_OWNERS);
        connection_execute(connection, MERGE_LINKS);
        imported->links = connection_integer(connection, "SELECT changes()");
    }
    gboolean done = connection_end(connection, END_COMMIT, error);
    sqlite3_exec(connection->sqlite, "DROP TABLE IF EXISTS temp.commit_ids; DETACH source", NULL, NULL, NULL);
    return done;
}

static gint64 size_of(Connection *connection) {
    return connection_integer(connection, "PRAGMA page_count") *
           connection_integer(connection, "PRAGMA page_size");
}

#define OLD_SAMPLES                                                                                          \
    " FROM raw_samples WHERE run_id NOT IN (SELECT id FROM runs ORDER BY started_at DESC, id DESC LIMIT ?)"

gboolean store_prune(Store *store, gint64 keep, Pruned *pruned, GError **error) {
    Connection *connection = store_connection(store);
    connection_execute(connection, "BEGIN IMMEDIATE");
    pruned->bytes_before = size_of(connection);
    pruned->runs = connection_first(
        connection, connection_bind(connection, "SELECT count(DISTINCT run_id)" OLD_SAMPLES, "i", keep));
    connection_step(connection, connection_bind(connection, "DELETE" OLD_SAMPLES, "i", keep));
    if (!connection_end(connection, END_COMMIT, error))
        return FALSE;
    connection_execute(connection, "VACUUM; BEGIN");
    pruned->bytes_after = size_of(connection);
    return connection_end(connection, END_ROLLBACK, error);
}
