#include "store/history.h"

#include "store/connection.h"
#include "support/error.h"

static const char ADD_COMMIT[] = "INSERT INTO commits (hash, date, subject, parent_id)"
                                 " VALUES (?1, ?2, ?3, (SELECT id FROM commits WHERE hash = ?4))"
                                 " ON CONFLICT (hash) DO UPDATE SET parent_id = excluded.parent_id"
                                 " WHERE excluded.parent_id IS NOT NULL AND parent_id IS NULL";

/* Later than all others, even where another machine's clock was ahead. */
static const char MARK_TIP[] = "UPDATE commits SET followed_at ="
                               " max(?2, (SELECT coalesce(max(followed_at), 0) + 1 FROM commits))"
                               " WHERE hash = ?1";

gboolean history_follow(Store *store, const GPtrArray *commits, gboolean must_join, GError **error) {
    Connection *connection = store_connection(store);
    connection_execute(connection, "BEGIN IMMEDIATE");
    gint64 before = connection_integer(connection, "SELECT count(*) FROM commits");
    const char *last = NULL;
    for (guint i = 0; i < commits->len; i++) {
        const Commit *commit = commits->pdata[i];
        connection_step(connection, connection_bind(connection, ADD_COMMIT, "tttt", commit->hash,
                                                    commit->date, commit->subject, last));
        last = commit->hash;
    }
    connection_step(connection, connection_bind(connection, MARK_TIP, "ti", last, g_get_real_time()));
    gint64 added = connection_integer(connection, "SELECT count(*) FROM commits") - before;
    if (must_join && before && added == commits->len && !connection->failure)
        (void)fail(&connection->failure,
                   "this is a shallow clone, and reaches none of the commits tracked in %s; run `git fetch "
                   "--unshallow` (in GitHub Actions, check out with fetch-depth: 0)",
                   connection->path);
    return connection_end(connection, END_COMMIT, error);
}

static const char ADD_SERIES[] =
    "INSERT INTO series (name, hardware, device, metric) VALUES (?, ?, ?, ?) ON CONFLICT (name, hardware)"
    " DO UPDATE SET device = excluded.device, metric = excluded.metric RETURNING id";

static const char ADD_MACHINE[] =
    "INSERT INTO machines (host, runtime, driver) VALUES (ifnull(?, ''), ifnull(?, ''), ifnull(?, ''))"
    " ON CONFLICT (host, runtime, driver) DO UPDATE SET host = host RETURNING id";

static const char ADD_LINK[] =
    "INSERT OR REPLACE INTO links VALUES ((SELECT id FROM commits WHERE hash = ?), ?, ?,"
    " (SELECT id FROM commits WHERE hash = ?), ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

/* Most links are unchanged ones, which are kept short by leaving out their kind and verdicts. */
static void add_link(Connection *connection, const LinkRecord *record, gint64 series_id, gint64 machine_id) {
    gboolean is_plain = record->kind == LINK_UNCHANGED;
    const Figures *device = &record->figures[METRIC_DEVICE];
    const Figures *wall = &record->figures[METRIC_WALL];
    connection_step(connection,
                    connection_bind(connection, ADD_LINK, "tiitiitttrrrtrrr", record->commit, series_id,
                                    (gint64)(record->kind == LINK_ANCHOR), record->base, machine_id,
                                    record->run_id, is_plain ? NULL : LINK_KIND_NAMES[record->kind],
                                    record->note, is_plain ? NULL : VERDICT_NAMES[device->verdict],
                                    device->median_ns, device->growth, device->margin,
                                    is_plain ? NULL : VERDICT_NAMES[wall->verdict], wall->median_ns,
                                    wall->growth, wall->margin));
}

gboolean history_add(Store *store, const Origin *origin, const GArray *records, GError **error) {
    Connection *connection = store_connection(store);
    connection_execute(connection, "BEGIN IMMEDIATE");
    const Machine *machine = &origin->machine;
    gint64 machine_id =
        connection_first(connection, connection_bind(connection, ADD_MACHINE, "ttt", machine->host,
                                                     machine->runtime, machine->driver));
    g_autoptr(GHashTable) series_ids = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < records->len; i++) {
        const LinkRecord *record = &g_array_index(records, LinkRecord, i);
        gint64 *series_id = g_hash_table_lookup(series_ids, record->name);
        if (!series_id) {
            series_id = g_new(gint64, 1);
            *series_id = connection_first(
                connection, connection_bind(connection, ADD_SERIES, "tttt", record->name, origin->hardware,
                                            origin->device, METRIC_NAMES[origin->metric]));
            g_hash_table_insert(series_ids, (gpointer)record->name, series_id);
        }
        add_link(connection, record, *series_id, machine_id);
    }
    return connection_end(connection, END_COMMIT, error);
}
