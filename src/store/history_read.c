#include "store/history.h"

#include <math.h>

#include "store/schema.h"
#include "support/names.h"

/* Up to this many series, looking each up at each commit is quicker than reading every link. */
enum { FEW_SERIES = 8 };

typedef struct Node {
    gint64 id, parent_id;
    struct Node *child; /* the one that leads to the tip that was followed last */
    int position;
} Node;

typedef struct {
    Connection *connection;
    History *history;
    GHashTable *nodes;  /* id -> Node */
    GHashTable *trails; /* id -> Trail */
    GArray *line;       /* gint64: the commits' ids */
} Reader;

static void *find(GHashTable *table, gint64 id) {
    return g_hash_table_lookup(table, &id);
}

static void put(GHashTable *table, gint64 id, void *value) {
    g_hash_table_insert(table, g_memdup2(&id, sizeof id), value);
}

static GHashTable *table_by_id(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_value);
}

/* The column's text, which belongs to the history; NULL for NULL. */
static char *keep_text(const Reader *reader, sqlite3_stmt *line, int column) {
    const char *text = column_text(line, column);
    return text ? g_string_chunk_insert_const(reader->history->texts, text) : NULL;
}

static void trail_free(gpointer data) {
    Trail *trail = data;
    g_array_unref(trail->links);
    g_array_unref(trail->anchors);
    g_free(trail);
}

void history_free(History *history) {
    g_ptr_array_unref(history->commits);
    g_ptr_array_unref(history->trails);
    g_hash_table_unref(history->machines);
    g_string_chunk_free(history->texts);
    g_free(history);
}

/* Points each commit at the child that leads to the latest tip above it, and returns that tip's root. */
static Node *read_nodes(Reader *reader) {
    Connection *connection = reader->connection;
    sqlite3_stmt *all = connection_prepare(connection, "SELECT id, parent_id FROM commits");
    while (connection_step(connection, all)) {
        Node node = {sqlite3_column_int64(all, 0), sqlite3_column_int64(all, 1), NULL, NO_BASE};
        put(reader->nodes, node.id, g_memdup2(&node, sizeof node));
    }
    Node *root = NULL;
    sqlite3_stmt *tips = connection_prepare(
        connection, "SELECT id FROM commits WHERE followed_at IS NOT NULL ORDER BY followed_at DESC");
    while (connection_step(connection, tips)) {
        Node *node = find(reader->nodes, sqlite3_column_int64(tips, 0));
        for (Node *parent; (parent = find(reader->nodes, node->parent_id)) && !parent->child; node = parent)
            parent->child = node;
        root = root ? root : node;
    }
    return root;
}

static void read_line(Reader *reader) {
    Connection *connection = reader->connection;
    for (Node *node = read_nodes(reader); node && node->position == NO_BASE; node = node->child) {
        sqlite3_stmt *found =
            connection_bind(connection,
                            "SELECT hash, date, subject, EXISTS (SELECT 1 FROM links WHERE commit_id = ?1)"
                            " FROM commits WHERE id = ?1",
                            "i", node->id);
        if (!connection_step(connection, found))
            return;
        node->position = (int)reader->line->len;
        g_array_append_val(reader->line, node->id);
        commits_add(reader->history->commits, column_text(found, 0), column_text(found, 1),
                    column_text(found, 2));
        if (!sqlite3_column_int(found, 3))
            continue;
        reader->history->last_tracked = node->position;
        if (reader->history->first_tracked == NO_BASE)
            reader->history->first_tracked = node->position;
    }
}

static void read_machines(Reader *reader) {
    sqlite3_stmt *all =
        connection_prepare(reader->connection, "SELECT id, host, runtime, driver FROM machines");
    while (connection_step(reader->connection, all)) {
        Machine machine = {keep_text(reader, all, 1), keep_text(reader, all, 2), keep_text(reader, all, 3)};
        put(reader->history->machines, sqlite3_column_int64(all, 0), g_memdup2(&machine, sizeof machine));
    }
}

static void read_series(Reader *reader, const HistoryQuery *query) {
    sqlite3_stmt *all =
        connection_prepare(reader->connection, "SELECT id, name, hardware, device, metric FROM series");
    while (connection_step(reader->connection, all)) {
        if (query->wants && !query->wants(column_text(all, 1), column_text(all, 2), query->data))
            continue;
        int metric = query->metric < 0 ? names_find(METRIC_NAMES, column_text(all, 4)) : query->metric;
        Trail *trail = g_new(Trail, 1);
        *trail = (Trail){keep_text(reader, all, 1), keep_text(reader, all, 3), (Metric)MAX(metric, 0),
                         g_array_new(FALSE, FALSE, sizeof(Link)), g_array_new(FALSE, FALSE, sizeof(Link))};
        g_ptr_array_add(reader->history->trails, trail);
        put(reader->trails, sqlite3_column_int64(all, 0), trail);
    }
}

#define SELECT_LINKS                                                                                         \
    "SELECT series_id, base_id, machine_id, kind, run_id, note, device_verdict, device_ns, device_growth,"   \
    " device_margin, wall_verdict, wall_ns, wall_growth, wall_margin FROM links WHERE commit_id = ?"
enum { AT_SERIES, AT_BASE, AT_MACHINE, AT_KIND, AT_RUN, AT_NOTE, AT_FIGURES, FIGURE_COLUMNS = 4 };

static void read_measured(const Reader *reader, sqlite3_stmt *line, Metric metric, Link *link) {
    int first = AT_FIGURES + (int)metric * FIGURE_COLUMNS;
    int kind = names_find(LINK_KIND_NAMES, column_text(line, AT_KIND));
    int verdict = names_find(VERDICT_NAMES, column_text(line, first));
    link->kind = kind < 0 ? LINK_UNTIMED : (LinkKind)kind;
    link->figures = (Figures){verdict < 0 ? VERDICT_SKIPPED : (Verdict)verdict, column_real(line, first + 1),
                              column_real(line, first + 2), column_real(line, first + 3)};
    link->note = keep_text(reader, line, AT_NOTE);
    link->run_id = sqlite3_column_int64(line, AT_RUN);
}

static void read_links(const Reader *reader, int position, sqlite3_stmt *lines) {
    while (connection_step(reader->connection, lines)) {
        Trail *trail = find(reader->trails, sqlite3_column_int64(lines, AT_SERIES));
        if (!trail)
            continue;
        const Node *base = find(reader->nodes, sqlite3_column_int64(lines, AT_BASE));
        Link link = {.position = position,
                     .base = base && base->position < position ? base->position : NO_BASE,
                     .figures = {VERDICT_SAME, NAN, NAN, NAN},
                     .machine = find(reader->history->machines, sqlite3_column_int64(lines, AT_MACHINE))};
        if (sqlite3_column_type(lines, AT_KIND) != SQLITE_NULL)
            read_measured(reader, lines, trail->metric, &link);
        g_array_append_val(link.kind == LINK_ANCHOR ? trail->anchors : trail->links, link);
    }
}

static void read_trails(const Reader *reader) {
    Connection *connection = reader->connection;
    guint count = 0;
    g_autofree gint64 **ids = (gint64 **)g_hash_table_get_keys_as_array(reader->trails, &count);
    for (int position = MAX(reader->history->first_tracked, 0); position <= reader->history->last_tracked;
         position++) {
        gint64 commit_id = g_array_index(reader->line, gint64, position);
        if (count > FEW_SERIES)
            read_links(reader, position, connection_bind(connection, SELECT_LINKS, "i", commit_id));
        for (guint i = 0; count <= FEW_SERIES && i < count; i++)
            read_links(
                reader, position,
                connection_bind(connection, SELECT_LINKS " AND series_id = ?", "ii", commit_id, *ids[i]));
    }
    GPtrArray *trails = reader->history->trails;
    for (guint i = trails->len; i-- > 0;)
        if (((const Trail *)trails->pdata[i])->links->len == 0)
            g_ptr_array_remove_index(trails, i);
}

History *history_load(Store *store, const HistoryQuery *query, GError **error) {
    g_autoptr(History) history = g_new(History, 1);
    *history = (History){commits_new(),
                         g_ptr_array_new_with_free_func(trail_free),
                         NO_BASE,
                         NO_BASE,
                         table_by_id(g_free),
                         g_string_chunk_new(1024)};
    g_autoptr(GHashTable) nodes = table_by_id(g_free);
    g_autoptr(GHashTable) trails = table_by_id(NULL);
    g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(gint64));
    Reader reader = {store_connection(store), history, nodes, trails, line};
    connection_execute(reader.connection, "BEGIN");
    if (schema_is_present(reader.connection)) {
        read_line(&reader);
        read_machines(&reader);
        read_series(&reader, query);
        read_trails(&reader);
    }
    return connection_end(reader.connection, END_ROLLBACK, error) ? g_steal_pointer(&history) : NULL;
}

char **history_names(Store *store, GError **error) {
    Connection *connection = store_connection(store);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    connection_execute(connection, "BEGIN");
    if (schema_is_present(connection)) {
        sqlite3_stmt *all = connection_prepare(connection, "SELECT DISTINCT name FROM series");
        while (connection_step(connection, all))
            g_strv_builder_add(names, column_text(all, 0));
    }
    return connection_end(connection, END_ROLLBACK, error) ? g_strv_builder_end(names) : NULL;
}
