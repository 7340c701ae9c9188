#include "store/connection.h"

#include "support/error.h"

enum { LOCK_WAIT_MS = 60 * 1000 };

static void finalize(gpointer statement) {
    sqlite3_finalize(statement);
}

Connection *connection_open(const char *path, int flags) {
    Connection *connection = g_new0(Connection, 1);
    connection->path = g_strdup(path);
    connection->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    /* SQLite gives ":memory:" and "file:..." meanings of its own. */
    g_autofree char *plain = g_strconcat(g_path_is_absolute(path) ? "" : "./", path, NULL);
    if (connection_check(connection,
                         sqlite3_open_v2(plain, &connection->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL)))
        sqlite3_busy_timeout(connection->sqlite, LOCK_WAIT_MS);
    return connection;
}

void connection_close(Connection *connection) {
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->sqlite);
    g_clear_error(&connection->failure);
    g_free(connection->path);
    g_free(connection);
}

static const char *remedy_for(int result) {
    switch (result & 0xff) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "free some space on its disk, or name another file with --db";
    case SQLITE_BUSY:
        return "another program has held it for a minute: close that, or name another file with --db";
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_READONLY:
        return "make the file and its folder writable, or name another file with --db";
    case SQLITE_CONSTRAINT:
        return "a run can be stored only once";
    default:
        return "it may be damaged: restore it from a copy, or name another file with --db";
    }
}

gboolean connection_check(Connection *connection, int result) {
    if (!connection->failure && result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        (void)fail(&connection->failure, "cannot use the database %s: %s; %s", connection->path,
                   sqlite3_errmsg(connection->sqlite), remedy_for(result));
    return !connection->failure;
}

void connection_execute(Connection *connection, const char *sql) {
    if (!connection->failure)
        connection_check(connection, sqlite3_exec(connection->sqlite, sql, NULL, NULL, NULL));
}

sqlite3_stmt *connection_prepare(Connection *connection, const char *sql) {
    if (connection->failure)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(connection->statements, sql);
    if (statement)
        sqlite3_reset(statement);
    else if (connection_check(connection, sqlite3_prepare_v2(connection->sqlite, sql, -1, &statement, NULL)))
        g_hash_table_insert(connection->statements, g_strdup(sql), statement);
    return statement;
}

sqlite3_stmt *connection_bind(Connection *connection, const char *sql, const char *types, ...) {
    sqlite3_stmt *statement = connection_prepare(connection, sql);
    va_list values;
    va_start(values, types);
    for (int i = 0; types[i] && !connection->failure; i++) {
        int result = types[i] == 't'
                         ? sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, NULL)
                     : types[i] == 'i' ? sqlite3_bind_int64(statement, i + 1, va_arg(values, gint64))
                                       : sqlite3_bind_double(statement, i + 1, va_arg(values, double));
        connection_check(connection, result);
    }
    va_end(values);
    return statement;
}

gboolean connection_step(Connection *connection, sqlite3_stmt *statement) {
    if (connection->failure)
        return FALSE;
    int result = sqlite3_step(statement);
    return connection_check(connection, result) && result == SQLITE_ROW;
}

gint64 connection_integer(Connection *connection, const char *sql) {
    return connection_first(connection, connection_prepare(connection, sql));
}

gint64 connection_first(Connection *connection, sqlite3_stmt *statement) {
    gint64 value = connection_step(connection, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return value;
}

gboolean connection_end(Connection *connection, Ending ending, GError **error) {
    /* A statement that stopped part way would keep the file locked. */
    g_hash_table_remove_all(connection->statements);
    connection_execute(connection, ending == END_COMMIT ? "COMMIT" : "ROLLBACK");
    if (!connection->failure)
        return TRUE;
    sqlite3_exec(connection->sqlite, "ROLLBACK", NULL, NULL, NULL);
    g_propagate_error(error, g_steal_pointer(&connection->failure));
    return FALSE;
}
