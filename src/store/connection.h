/* One connection to the database, for the store's own files. Its first failure sticks: later calls do
 * nothing, and connection_end() reports it, so that a transaction reads as a plain list of steps. */
#pragma once

#include <glib.h>
#include <math.h>
#include <sqlite3.h>

#include "store/store.h"

typedef struct {
    char *path; /* as the user named it */
    sqlite3 *sqlite;
    GHashTable *statements; /* SQL -> sqlite3_stmt */
    GError *failure;
} Connection;

/* It belongs to the store. */
Connection *store_connection(Store *store);

/* `flags` are SQLite's. A failure to open sticks like any other. The caller closes the connection. */
Connection *connection_open(const char *path, int flags);
void connection_close(Connection *connection);

/* Takes the result of an SQLite call. TRUE while nothing has failed. */
gboolean connection_check(Connection *connection, int result);
void connection_execute(Connection *connection, const char *sql);
/* The first value of a query; 0 for NULL, and after a failure. */
gint64 connection_integer(Connection *connection, const char *sql);

/* A statement that is ready to bind and belongs to the connection; NULL after a failure. */
sqlite3_stmt *connection_prepare(Connection *connection, const char *sql);
/* The same with its parameters bound, one for each letter of `types`: t for text that outlives the
 * statement's use, i for a gint64, r for a double. NULL and NAN are stored as NULL. */
sqlite3_stmt *connection_bind(Connection *connection, const char *sql, const char *types, ...);
/* TRUE where it gave another line. */
gboolean connection_step(Connection *connection, sqlite3_stmt *statement);
/* Like connection_integer(), for a prepared statement. */
gint64 connection_first(Connection *connection, sqlite3_stmt *statement);

/* Borrowed until the next step; NULL for NULL. */
static inline const char *column_text(sqlite3_stmt *statement, int column) {
    return (const char *)sqlite3_column_text(statement, column);
}

static inline double column_real(sqlite3_stmt *statement, int column) {
    return sqlite3_column_type(statement, column) == SQLITE_NULL ? NAN
                                                                 : sqlite3_column_double(statement, column);
}

typedef enum { END_COMMIT, END_ROLLBACK } Ending;
/* Ends the transaction. After a failure it rolls back and hands the failure over. */
gboolean connection_end(Connection *connection, Ending ending, GError **error);
