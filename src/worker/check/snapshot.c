#include "worker/check/snapshot.h"

#include "support/stash.h"

Snapshot *snapshot_take(const Plan *plan, const Trial *trial, const Snapshot *like) {
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){plan, g_new0(void *, plan->buffers->len), g_new0(guint8 *, plan->buffers->len)};
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (!is_result(buffer))
            continue;
        snapshot->results[i] = buffer_copy(buffer, trial_result(trial, buffer));
        snapshot->wanted[i] = like ? g_memdup2(like->wanted[i], buffer->count) : NULL;
    }
    return snapshot;
}

void snapshot_free(Snapshot *snapshot) {
    for (guint i = 0; i < snapshot->plan->buffers->len; i++) {
        g_free(snapshot->results[i]);
        g_free(snapshot->wanted[i]);
    }
    g_free((void *)snapshot->results);
    g_free((void *)snapshot->wanted);
    g_free(snapshot);
}

gboolean snapshot_differs(const Snapshot *snapshot, const Trial *trial, Tolerance tolerance,
                          Deviation *deviation) {
    for (guint i = 0; i < snapshot->plan->buffers->len; i++) {
        const Buffer *buffer = snapshot->plan->buffers->pdata[i];
        if (!is_result(buffer))
            continue;
        const void *found = trial_result(trial, buffer);
        Mismatch mismatch =
            values_compare(buffer, found, snapshot->results[i], snapshot->wanted[i], tolerance);
        if (mismatch.count && deviation)
            *deviation = (Deviation){buffer, mismatch, found, snapshot->results[i], NULL};
        if (mismatch.count)
            return TRUE;
    }
    return FALSE;
}

static char *key_for(const Plan *plan, Side side) {
    return g_strdup_printf("checked\n%s\n%s", SIDE_NAMES[side], plan->name);
}

guint64 snapshot_hash(const Buffer *buffer, const void *contents) {
    return values_hash(0, contents, buffer_size(buffer)) | 1;
}

void snapshot_keep_hashes(const Snapshot *snapshot, Side side, const gboolean *is_fixed) {
    const GPtrArray *buffers = snapshot->plan->buffers;
    g_autofree guint64 *hashes = g_new0(guint64, buffers->len + 1);
    for (guint i = 0; i < buffers->len; i++)
        if (is_fixed[i] && !snapshot->wanted[i])
            hashes[i] = snapshot_hash(buffers->pdata[i], snapshot->results[i]);
    g_autofree char *key = key_for(snapshot->plan, side);
    stash_put(key, hashes, buffers->len * sizeof *hashes);
}

GBytes *snapshot_find_hashes(const Plan *plan, Side side) {
    g_autofree char *key = key_for(plan, side);
    return stash_get(key);
}
