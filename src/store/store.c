#include "store/store.h"

#include "store/schema.h"
#include "store/tables.h"
#include "support/error.h"
#include "support/folder.h"

#define HOW_TO_STORE "`clgauge run`, `compare` and `track` store them, and --db names another database"

/* The journal is SQLite's default, a rollback journal: unlike a write-ahead log it leaves one file at rest,
 * which can be read in a read-only folder. */
struct Store {
    Connection *connection;
};

/* Makes or migrates the tables where that is due, and otherwise tries a write and takes it back: an
 * unwritable database should be refused before anything is measured. */
static gboolean prepare_for_writing(Connection *connection, GError **error) {
    connection_execute(connection, "BEGIN IMMEDIATE");
    return connection_end(connection, schema_prepare_for_writing(connection) ? END_COMMIT : END_ROLLBACK,
                          error);
}

static gboolean prepare_for_reading(Connection *connection, GError **error) {
    connection_execute(connection, "PRAGMA temp_store = MEMORY; BEGIN");
    schema_prepare_for_reading(connection);
    connection_execute(connection, "PRAGMA query_only = ON");
    return connection_end(connection, END_COMMIT, error);
}

static gboolean make_folder_for(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    return folder_make_ignored(folder, &cause) ||
           fail(error, "cannot make the database %s: %s; name another file with --db", path, cause->message);
}

Store *store_open(const char *path, StoreMode mode, GError **error) {
    gboolean writes = mode == STORE_WRITE;
    if (!schema_check_file(path, error) || (writes && !make_folder_for(path, error)))
        return NULL;
    if (!writes && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fail_null(error, "no run is stored yet: %s does not exist; " HOW_TO_STORE, path);
    g_autoptr(Store) store = g_new0(Store, 1);
    /* A reader asks for write access too, since it may be the first to meet a killed writer's journal, which
     * has to be rolled back. SQLite settles for reading where the file is protected. */
    store->connection = connection_open(path, SQLITE_OPEN_READWRITE | (writes ? SQLITE_OPEN_CREATE : 0));
    gboolean ready = writes ? prepare_for_writing(store->connection, error)
                            : prepare_for_reading(store->connection, error);
    return ready ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store) {
    connection_close(store->connection);
    g_free(store);
}

Connection *store_connection(Store *store) {
    return store->connection;
}

/* Not GLib's UUID: that comes from the global generator, which anyone may have seeded. */
static char *new_key(void) {
    guint64 bits[2];
    sqlite3_randomness(sizeof bits, bits);
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0], bits[1]);
}

gboolean store_save(Store *store, Run *run, GError **error) {
    Connection *connection = store->connection;
    if (!run->key)
        run->key = new_key();
    connection_execute(connection, "BEGIN IMMEDIATE");
    schema_prepare_for_writing(connection);
    gint64 id = tables_append_run(connection, run);
    if (!connection_end(connection, END_COMMIT, error))
        return FALSE;
    run->id = id;
    return TRUE;
}

Run *store_load(Store *store, gint64 id, LoadDepth depth, GError **error) {
    Connection *connection = store->connection;
    connection_execute(connection, "BEGIN");
    gint64 last =
        schema_is_present(connection) ? connection_integer(connection, "SELECT max(id) FROM runs") : 0;
    gint64 first = last ? connection_integer(connection, "SELECT min(id) FROM runs") : 0;
    g_autoptr(Run) run =
        last ? tables_select_run(connection, id == LAST_RUN ? last : id, depth == LOAD_SAMPLES) : NULL;
    if (!connection_end(connection, END_ROLLBACK, error))
        return NULL;
    if (!last)
        return fail_null(error, "no run is stored yet in %s; " HOW_TO_STORE, connection->path);
    if (!run)
        return fail_null(error,
                         "there is no run %" G_GINT64_FORMAT " in %s, whose ids go from %" G_GINT64_FORMAT
                         " to %" G_GINT64_FORMAT "; leave the id out for the last run",
                         id, connection->path, first, last);
    return g_steal_pointer(&run);
}

/* A clean commit names its sources. Anything else is told by their hash. */
static const char FIND_SHARD[] =
    "SELECT max(other.id) FROM runs own JOIN runs other USING (table_key, shards, kind, metric)"
    " WHERE own.id = ? AND other.shard = ? AND NOT EXISTS ("
    "  SELECT 1 FROM sides a JOIN sides b USING (side) WHERE a.run_id = own.id AND b.run_id = other.id AND ("
    "   (a.commit_hash, a.dirty, a.options, a.device) IS NOT (b.commit_hash, b.dirty, b.options, b.device)"
    "   OR ((a.dirty OR a.commit_hash IS NULL) AND a.source_hash IS NOT b.source_hash)))";

static gboolean find_shard(Store *store, const Run *run, guint shard, gint64 *id, GError **error) {
    Connection *connection = store->connection;
    connection_execute(connection, "BEGIN");
    *id = connection_first(connection, connection_bind(connection, FIND_SHARD, "ii", run->id, (gint64)shard));
    return connection_end(connection, END_ROLLBACK, error);
}

Run *store_load_table(Store *store, gint64 id, LoadDepth depth, GError **error) {
    g_autoptr(Run) run = store_load(store, id, depth, error);
    if (!run || run->shards < 2)
        return g_steal_pointer(&run);
    for (guint shard = 1; shard <= run->shards; shard++) {
        gint64 other_id = 0;
        if (shard == run->shard)
            continue;
        if (!find_shard(store, run, shard, &other_id, error))
            return NULL;
        if (!other_id) {
            g_array_append_val(run->missing_shards, shard);
            continue;
        }
        g_autoptr(Run) other = store_load(store, other_id, depth, error);
        if (!other)
            return NULL;
        g_ptr_array_extend_and_steal(run->rows, g_ptr_array_ref(other->rows));
        g_ptr_array_extend_and_steal(run->checks, g_ptr_array_ref(other->checks));
        run->elapsed_s += other->elapsed_s;
    }
    run->shard = 0;
    return g_steal_pointer(&run);
}
