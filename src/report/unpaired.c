/* Two stored runs side by side. They were not timed in pairs, so no row gets a verdict on its speed. */
#include <math.h>

#include "catalog/unit.h"
#include "report/format.h"

static void copy_provenance(Provenance *to, const Run *run) {
    const Provenance *from = &run->sides[SIDE_HEAD];
    to->label = g_strdup_printf("run %" G_GINT64_FORMAT, run->id);
    to->commit = g_strdup(from->commit);
    to->dirty = from->dirty;
    to->source_hash = g_strdup(from->source_hash);
    to->options = g_strdup(from->options);
    to->device = g_strdup(from->device);
    to->runtime = g_strdup(from->runtime);
    to->driver = g_strdup(from->driver);
    g_strfreev(to->environment);
    to->environment = g_strdupv(from->environment);
}

static void copy_round(Row *to, Side side, const Round *from) {
    Round *round = row_add_round(to, to->rounds->len);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const GArray *samples = from->samples_ns[SIDE_HEAD][metric];
        g_array_append_vals(round->samples_ns[side][metric], samples->data, samples->len);
        round->median_ns[side][metric] = from->median_ns[SIDE_HEAD][metric];
    }
}

static void copy_side(Row *to, Side side, const Row *from) {
    to->is_process = from->is_process;
    to->bytes[side] = from->bytes[SIDE_HEAD];
    to->flops[side] = from->flops[SIDE_HEAD];
    to->launches[side] = from->launches[SIDE_HEAD];
    to->dropped += from->dropped;
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        to->results[metric].spread[side] = from->results[metric].spread[SIDE_HEAD];
    for (guint i = 0; i < from->rounds->len; i++)
        copy_round(to, side, from->rounds->pdata[i]);
}

static void set_ratio(Result *result) {
    Spread base = result->spread[SIDE_BASE];
    Spread head = result->spread[SIDE_HEAD];
    if (!(base.median_ns > 0 && head.median_ns > 0))
        return;
    result->ratio = base.median_ns / head.median_ns;
    double spread = result->ratio * hypot(base.iqr_ns / base.median_ns, head.iqr_ns / head.median_ns);
    result->low = fmax(0, result->ratio - spread);
    result->high = result->ratio + spread;
}

static void judge(Row *row, Metric metric, const Row *const from[SIDE_COUNT]) {
    Result *result = &row->results[metric];
    if (!from[SIDE_BASE] || !from[SIDE_HEAD]) {
        result->verdict = verdict_of_presence(from[SIDE_BASE] != NULL, from[SIDE_HEAD] != NULL);
        return;
    }
    result->verdict = VERDICT_UNPAIRED;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Verdict verdict = from[side]->results[metric].verdict;
        if (isnan(result->spread[side].median_ns) &&
            (verdict == VERDICT_FAILED || verdict == VERDICT_SKIPPED))
            result->verdict = verdict;
    }
    set_ratio(result);
    if (result->verdict == VERDICT_UNPAIRED &&
        (row->bytes[SIDE_BASE] != row->bytes[SIDE_HEAD] || row->flops[SIDE_BASE] != row->flops[SIDE_HEAD]))
        result->notes = reason_new(REASON_WORKLOAD_CHANGED);
}

static void add_row(Run *run, gconstpointer base, gconstpointer head) {
    const Row *const from[SIDE_COUNT] = {base, head};
    Row *row = run_add_row(run, from[head ? SIDE_HEAD : SIDE_BASE]->name);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (from[side])
            copy_side(row, side, from[side]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        judge(row, metric, from);
}

static void add_check(Run *run, gconstpointer base, gconstpointer head) {
    const Check *const from[SIDE_COUNT] = {base, head};
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (from[side])
            g_ptr_array_add(run->checks, check_copy(from[side], side));
}

/* Each gives an item's name, or NULL where its run's head side does not have it. */
static char *name_of_row(gpointer item) {
    Row *row = item;
    return row->results[METRIC_WALL].verdict == VERDICT_REMOVED ? NULL : row->name;
}

static char *name_of_check(gpointer item) {
    Check *check = item;
    return check->side == SIDE_HEAD ? check->name : NULL;
}

/* Calls `add` once for each name, with NULL for a side that lacks it. */
static void join(Run *run, const GPtrArray *base, const GPtrArray *head, char *(*name_of)(gpointer),
                 void (*add)(Run *, gconstpointer, gconstpointer)) {
    g_autoptr(GHashTable) unmatched = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < base->len; i++)
        if (name_of(base->pdata[i]))
            g_hash_table_insert(unmatched, name_of(base->pdata[i]), base->pdata[i]);
    for (guint i = 0; i < head->len; i++) {
        const char *name = name_of(head->pdata[i]);
        if (name) {
            add(run, g_hash_table_lookup(unmatched, name), head->pdata[i]);
            g_hash_table_remove(unmatched, name);
        }
    }
    for (guint i = 0; i < base->len; i++)
        if (name_of(base->pdata[i]) && g_hash_table_contains(unmatched, name_of(base->pdata[i])))
            add(run, base->pdata[i], NULL);
}

Run *report_unpaired(const Run *base, const Run *head) {
    Run *run = run_new(RUN_UNPAIRED);
    run->started_at = g_strdup(head->started_at);
    run->version = g_strdup(head->version);
    run->host = g_strdup(head->host);
    run->metric = head->metric;
    copy_provenance(&run->sides[SIDE_BASE], base);
    copy_provenance(&run->sides[SIDE_HEAD], head);
    join(run, base->rows, head->rows, name_of_row, add_row);
    join(run, base->checks, head->checks, name_of_check, add_check);
    run->table_rows = run->rows->len;
    return run;
}
