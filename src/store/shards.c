#include "store/shards.h"

#include "store/connection.h"

/* A clean commit names its sources. Anything else is told by their hash. */
static const char FIND_SHARD[] =
    "SELECT max(other.id) FROM runs own JOIN runs other USING (table_key, shards, kind, metric)"
    " WHERE own.id = ? AND other.shard = ? AND NOT EXISTS ("
    "  SELECT 1 FROM sides a JOIN sides b USING (side) WHERE a.run_id = own.id AND b.run_id = other.id AND ("
    "   (a.commit_hash, a.dirty, a.options, a.device) IS NOT (b.commit_hash, b.dirty, b.options, b.device)"
    "   OR ((a.dirty OR a.commit_hash IS NULL) AND a.source_hash IS NOT b.source_hash)))";

static gboolean find_shard(Store *store, const Run *run, guint shard, gint64 *id, GError **error) {
    Connection *connection = store_connection(store);
    connection_execute(connection, "BEGIN");
    *id = connection_first(connection, connection_bind(connection, FIND_SHARD, "ii", run->id, (gint64)shard));
    return connection_end(connection, END_ROLLBACK, error);
}

static void move_items(GPtrArray *to, GPtrArray *from) {
    gsize count = 0;
    g_autofree gpointer *items = g_ptr_array_steal(from, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(to, items[i]);
}

Run *shards_load(Store *store, gint64 id, LoadDepth depth, GError **error) {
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
        move_items(run->rows, other->rows);
        move_items(run->checks, other->checks);
        run->elapsed_s += other->elapsed_s;
    }
    run->shard = 0;
    return g_steal_pointer(&run);
}
