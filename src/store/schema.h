/* The tables and views, and how a file shows that it is a clgauge database of a version that we know. */
#pragma once

#include "store/connection.h"

/* Judges a file by its first bytes, because merely opening another program's database can make SQLite write
 * to it. A file that is missing or has no bytes passes. */
gboolean schema_check_file(const char *path, GError **error);

/* Inside a transaction: TRUE where the tables are there. A version that we do not know is a failure. */
gboolean schema_is_present(Connection *connection);
/* Inside a transaction: makes the tables, or migrates those of an older version. Says whether it did either.
 */
gboolean schema_prepare_for_writing(Connection *connection);
/* Leaves the file alone: temporary views show the tables of an older version as if they were migrated. */
void schema_prepare_for_reading(Connection *connection);
/* Writes our mark and version. */
void schema_stamp(Connection *connection);
