/* One connection to the database, for the store's own files. Its first failure sticks: later calls do
 * nothing, and connection_end() reports it, so that a transaction reads as a plain list of steps. */
#pragma once

#include <glib.h>
#include <sqlite3.h>

typedef struct {
    char *path; /* as the user named it */
    sqlite3 *sqlite;
    GHashTable *statements; /* SQL -> sqlite3_stmt */
    GError *failure;
} Connection;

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
/* TRUE where it gave another line. */
gboolean connection_step(Connection *connection, sqlite3_stmt *statement);

typedef enum { END_COMMIT, END_ROLLBACK } Ending;
/* Ends the transaction. After a failure it rolls back and hands the failure over. */
gboolean connection_end(Connection *connection, Ending ending, GError **error);
