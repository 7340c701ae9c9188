/* Copies structs to and from the lines of a table, by a list of their fields. */
#pragma once

#include "store/connection.h"

typedef enum {
    FIELD_INT64,
    FIELD_UINT,    /* guint or gboolean */
    FIELD_REAL,    /* NAN is stored as NULL */
    FIELD_TEXT,    /* char *, which may be NULL; reading replaces and frees the old one */
    FIELD_NAME,    /* an enumerator, stored by its name */
    FIELD_REASONS, /* Reason *, as JSON; reading replaces and frees the old list */
    FIELD_WORDS,   /* the same list in words, for people who query the database; it is not read */
    FIELD_SAMPLES, /* GArray * of doubles; reading appends */
} FieldType;

typedef struct {
    const char *column; /* NULL ends a list */
    FieldType type;
    size_t offset;
    const char *const *names; /* for FIELD_NAME */
} Field;

/* A line has two structs: its place, which gives the key, and its record. */
typedef struct {
    const char *name;
    const Field *key;
    int parent_columns; /* how many of the key's columns name the line's owner */
    const Field *fields;
} SqlTable;

void record_insert(Connection *connection, const SqlTable *table, const void *place, const void *record);

typedef struct {
    Connection *connection;
    const SqlTable *table;
    sqlite3_stmt *statement;
} Cursor;

/* The lines that belong to the owner at `place`, in the key's order. One cursor at a time for each table. */
Cursor record_select(Connection *connection, const SqlTable *table, const void *place);
/* Moves to the next line, and writes its key to `place`. */
gboolean record_next(const Cursor *cursor, void *place);
void record_read(const Cursor *cursor, void *record);
