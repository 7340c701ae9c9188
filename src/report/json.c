/* The JSON format, which json_read.c reads back. */
#include "report/caption.h"
#include "report/cell.h"
#include "report/wording.h"
#include "report/writers.h"

#include <math.h>

static int append_chunk(const char *chunk, size_t size, void *out) {
    g_string_append_len(out, chunk, (gssize)size);
    return 0;
}

void append_json(GString *out, const json_t *json, size_t flags) {
    json_dump_callback(json, append_chunk, out, flags | JSON_REAL_PRECISION(15));
}

static void set_number(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, json_from_number(value));
}

static json_t *words_for(const Reason *reasons) {
    g_autofree char *words = reasons_describe(reasons);
    return json_from_text(words);
}

static json_t *words_for_each(const GPtrArray *lists) {
    json_t *array = json_array();
    for (guint i = 0; i < lists->len; i++)
        json_array_append_new(array, words_for(lists->pdata[i]));
    return array;
}

static void set_conclusion(json_t *report, const Conclusion *conclusion) {
    json_t *doubts = json_array();
    for (guint i = 0; i < conclusion->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(conclusion->doubts, Doubt, i);
        json_array_append_new(doubts,
                              json_pack("{s:s, s:o, s:o}", "kind", DOUBT_NAMES[doubt->kind], "name",
                                        json_from_text(doubt->name), "message", words_for(doubt->reason)));
    }
    json_object_update_new(
        report, json_pack("{s:s, s:o}", "conclusion", CONCLUSION_NAMES[conclusion->kind], "doubts", doubts));
}

/* A fault's message stands alone: it starts with the case's name and ends with the command that repeats it.
 */
static json_t *worded_check(const Check *check) {
    json_t *json = check_to_json(check);
    for (guint i = 0; i < check->faults->len; i++) {
        g_autofree char *words = reasons_describe(((const Fault *)check->faults->pdata[i])->reason);
        g_autofree char *message = g_strconcat(
            check->name, ": ", words, check->repeat ? "\nTo repeat it: " : NULL, check->repeat, NULL);
        json_object_set_new(json_array_get(json_object_get(json, "faults"), i), "message",
                            json_from_text(message));
    }
    json_object_update_new(json,
                           json_pack("{s:o, s:o, s:o}", "not_run", words_for_each(check->not_run), "notes",
                                     words_for_each(check->notes), "reason", words_for(check->reason)));
    return json;
}

/* `row` is NULL for a phase, which has no work of its own. */
static void set_side(json_t *object, Spread spread, const Row *row, Side side) {
    set_number(object, "median_ns", spread.median_ns);
    set_number(object, "iqr_ns", spread.iqr_ns);
    if (row && row->launches[side] > 0)
        json_object_set_new(object, "launches", json_integer(llround(row->launches[side])));
    if (row && row->bytes[side] > 0) {
        set_number(object, "bytes", row->bytes[side]);
        set_number(object, "gb_per_s", rate_of(row->bytes[side], spread.median_ns));
    }
    if (row && row->flops[side] > 0) {
        set_number(object, "flops", row->flops[side]);
        set_number(object, "gflop_per_s", rate_of(row->flops[side], spread.median_ns));
    }
}

static void set_comparison(json_t *object, const Result *result, const Row *row) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        json_t *figures = isnan(result->spread[side].median_ns) ? json_null() : json_object();
        if (json_is_object(figures))
            set_side(figures, result->spread[side], row, side);
        json_object_set_new(object, SIDE_NAMES[side], figures);
    }
    set_number(object, "ratio", result->ratio);
    set_number(object, "low", result->low);
    set_number(object, "high", result->high);
}

static void set_result(json_t *object, const Run *run, const Result *result, const Row *row) {
    if (run_has_base(run))
        set_comparison(object, result, row);
    else
        set_side(object, result->spread[SIDE_HEAD], row, SIDE_HEAD);
    if (result->verdict != VERDICT_NONE)
        json_object_set_new(object, "verdict", json_string(VERDICT_NAMES[result->verdict]));
    json_object_update_new(object,
                           json_pack("{s:s, s:o, s:o}", "clause", CLAUSE_NAMES[result->clause], "note",
                                     words_for(result->notes), "reasons", reasons_to_json(result->notes)));
}

static json_t *phases_to_json(const Run *run, const Row *row) {
    json_t *phases = json_array();
    for (guint i = 0; i < row->phases->len; i++) {
        const Phase *phase = row->phases->pdata[i];
        json_t *object = json_pack("{s:o}", "name", json_from_text(phase->name));
        set_result(object, run, &phase->result, NULL);
        json_array_append_new(phases, object);
    }
    return phases;
}

static json_t *line_to_json(const Table *table, const Line *line) {
    const Row *row = line->row;
    json_t *object =
        json_pack("{s:o, s:s}", "name", json_from_text(row->name), "metric", METRIC_NAMES[table->metric]);
    set_result(object, table->run, line->result, row);
    json_object_update_new(
        object, json_pack("{s:o, s:b, s:I, s:I, s:I, s:o}", "threshold_pct",
                          json_from_number(row->threshold_pct), "is_process", row->is_process, "rounds",
                          (json_int_t)row->rounds->len, "pairs", (json_int_t)row_count_pairs(row), "dropped",
                          (json_int_t)row->dropped, "phases", phases_to_json(table->run, row)));
    return object;
}

static json_t *provenance_to_json(const Provenance *side) {
    return json_pack("{s:o, s:o, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "label", json_from_text(side->label),
                     "commit", json_from_text(side->commit), "dirty", side->dirty, "source_hash",
                     json_from_text(side->source_hash), "options", json_from_text(side->options), "device",
                     json_from_text(side->device), "runtime", json_from_text(side->runtime), "driver",
                     json_from_text(side->driver), "environment", json_from_strv(side->environment));
}

static json_t *run_to_json(const Table *table) {
    const Run *run = table->run;
    g_autofree char *summary = caption_summary(table);
    return json_pack("{s:i, s:o, s:s, s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:I, s:I, s:o}", "schema",
                     JSON_SCHEMA, "id", run->id ? json_integer(run->id) : json_null(), "kind",
                     RUN_KIND_NAMES[run->kind], "summary", json_from_text(summary), "geometric_mean",
                     json_from_number(table->mean_ratio), "metric", METRIC_NAMES[table->metric], "key",
                     json_from_text(run->key), "started_at", json_from_text(run->started_at), "version",
                     json_from_text(run->version), "host", json_from_text(run->host), "seed",
                     (json_int_t)run->seed, "table_rows", (json_int_t)run->table_rows, "elapsed_s",
                     json_from_number(run->elapsed_s));
}

static void set_shards(json_t *report, const Run *run) {
    json_t *missing = json_array();
    for (guint i = 0; i < run->missing_shards->len; i++)
        json_array_append_new(missing, json_integer(g_array_index(run->missing_shards, guint, i)));
    json_object_update_new(report, json_pack("{s:o, s:I, s:o}", "shard",
                                             run->shard ? json_integer(run->shard) : json_null(), "shards",
                                             (json_int_t)run->shards, "missing_shards", missing));
}

void write_json(GString *out, const Table *table) {
    const Run *run = table->run;
    g_autoptr(json_t) report = run_to_json(table);
    set_conclusion(report, &table->conclusion);
    if (run->shards)
        set_shards(report, run);
    for (Side side = table_first_side(table); side < SIDE_COUNT; side++)
        json_object_set_new(report, SIDE_NAMES[side], provenance_to_json(&run->sides[side]));
    json_t *rows = json_array();
    for (guint i = 0; i < table->lines->len; i++)
        json_array_append_new(rows, line_to_json(table, table->lines->pdata[i]));
    json_object_set_new(report, "rows", rows);
    json_t *checks = json_array();
    for (guint i = 0; i < run->checks->len; i++)
        json_array_append_new(checks, worded_check(run->checks->pdata[i]));
    json_object_set_new(report, "checks", checks);
    append_json(out, report, JSON_INDENT(2));
    g_string_append_c(out, '\n');
}
