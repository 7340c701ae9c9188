#include "store/record.h"

#include "report/wording.h"
#include "store/samples.h"
#include "support/error.h"
#include "support/names.h"

static int count_fields(const Field *fields) {
    int count = 0;
    while (fields[count].column)
        count++;
    return count;
}

static void append_columns(GString *sql, const Field *fields, int count, const char *separator) {
    for (int i = 0; i < count; i++)
        g_string_append(g_string_append(sql, i > 0 ? separator : ""), fields[i].column);
}

static void append_all_columns(GString *sql, const SqlTable *table) {
    append_columns(sql, table->key, count_fields(table->key), ", ");
    g_string_append(sql, ", ");
    append_columns(sql, table->fields, count_fields(table->fields), ", ");
}

static char *encode_reasons(const Reason *list) {
    g_autoptr(json_t) json = list ? reasons_to_json(list) : NULL;
    return json ? json_dumps(json, JSON_COMPACT) : NULL;
}

static gboolean decode_reasons(const char *text, Reason **list) {
    g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
    reasons_free(*list);
    *list = reasons_from_json(json, NULL);
    return !text || *list;
}

static int bind_field(sqlite3_stmt *statement, int parameter, const Field *field, const void *record) {
    const void *value = (const char *)record + field->offset;
    switch (field->type) {
    case FIELD_INT64:
        return sqlite3_bind_int64(statement, parameter, *(const gint64 *)value);
    case FIELD_UINT:
        return sqlite3_bind_int64(statement, parameter, *(const guint *)value);
    case FIELD_REAL:
        return sqlite3_bind_double(statement, parameter, *(const double *)value);
    case FIELD_TEXT:
        return sqlite3_bind_text(statement, parameter, *(char *const *)value, -1, NULL);
    case FIELD_NAME:
        return sqlite3_bind_text(statement, parameter, field->names[*(const guint *)value], -1, NULL);
    case FIELD_REASONS:
        return sqlite3_bind_text(statement, parameter, encode_reasons(*(Reason *const *)value), -1, free);
    case FIELD_WORDS:
        return sqlite3_bind_text(statement, parameter, reasons_describe(*(Reason *const *)value), -1, g_free);
    case FIELD_SAMPLES:
        return sqlite3_bind_text(statement, parameter, samples_encode(*(GArray *const *)value), -1, g_free);
    }
    g_assert_not_reached();
}

static void bind_fields(const Cursor *cursor, int first, const Field *fields, int count, const void *record) {
    for (int i = 0; i < count && !cursor->connection->failure; i++)
        connection_check(cursor->connection, bind_field(cursor->statement, first + i, &fields[i], record));
}

void record_insert(Connection *connection, const SqlTable *table, const void *place, const void *record) {
    int key_count = count_fields(table->key);
    int field_count = count_fields(table->fields);
    g_autoptr(GString) sql = g_string_new("INSERT INTO ");
    g_string_append(g_string_append(sql, table->name), " (");
    append_all_columns(sql, table);
    g_string_append(sql, ") VALUES (?");
    for (int i = 1; i < key_count + field_count; i++)
        g_string_append(sql, ",?");
    g_string_append_c(sql, ')');
    Cursor cursor = {connection, table, connection_prepare(connection, sql->str)};
    bind_fields(&cursor, 1, table->key, key_count, place);
    bind_fields(&cursor, 1 + key_count, table->fields, field_count, record);
    connection_step(connection, cursor.statement);
}

Cursor record_select(Connection *connection, const SqlTable *table, const void *place) {
    g_autoptr(GString) sql = g_string_new("SELECT ");
    append_all_columns(sql, table);
    g_string_append_printf(sql, " FROM %s WHERE ", table->name);
    append_columns(sql, table->key, table->parent_columns, " = ? AND ");
    g_string_append(sql, " = ? ORDER BY ");
    append_columns(sql, table->key, count_fields(table->key), ", ");
    Cursor cursor = {connection, table, connection_prepare(connection, sql->str)};
    bind_fields(&cursor, 1, table->key, table->parent_columns, place);
    return cursor;
}

/* FALSE where the column holds something that the field cannot. */
static gboolean read_field(sqlite3_stmt *statement, int column, const Field *field, void *record) {
    void *value = (char *)record + field->offset;
    gboolean is_null = sqlite3_column_type(statement, column) == SQLITE_NULL;
    switch (field->type) {
    case FIELD_INT64:
        *(gint64 *)value = sqlite3_column_int64(statement, column);
        return TRUE;
    case FIELD_UINT:
        *(guint *)value = (guint)sqlite3_column_int64(statement, column);
        return TRUE;
    case FIELD_REAL:
        *(double *)value = column_real(statement, column);
        return TRUE;
    case FIELD_TEXT:
        g_free(*(char **)value);
        *(char **)value = g_strdup(column_text(statement, column));
        return TRUE;
    case FIELD_NAME: {
        int position = names_find(field->names, column_text(statement, column));
        *(guint *)value = (guint)MAX(position, 0);
        return position >= 0;
    }
    case FIELD_REASONS:
        return decode_reasons(column_text(statement, column), value);
    case FIELD_WORDS:
        return TRUE;
    case FIELD_SAMPLES:
        return !is_null && samples_decode(column_text(statement, column), *(GArray **)value);
    }
    g_assert_not_reached();
}

static void read_fields(const Cursor *cursor, int first, const Field *fields, void *record) {
    Connection *connection = cursor->connection;
    for (int i = 0; fields[i].column && !connection->failure; i++)
        if (!read_field(cursor->statement, first + i, &fields[i], record))
            (void)fail(&connection->failure,
                       "the database %s is damaged: %s.%s holds a value that clgauge does not write; restore "
                       "it from a copy, or name another file with --db",
                       connection->path, cursor->table->name, fields[i].column);
}

gboolean record_next(const Cursor *cursor, void *place) {
    if (!connection_step(cursor->connection, cursor->statement))
        return FALSE;
    read_fields(cursor, 0, cursor->table->key, place);
    return !cursor->connection->failure;
}

void record_read(const Cursor *cursor, void *record) {
    read_fields(cursor, count_fields(cursor->table->key), cursor->table->fields, record);
}
