/* Google Benchmark's JSON. Each round is a repetition, as rounds are what replicates here, so compare.py's U
 * test gets independent values. `real_time` is the chosen metric, and `cpu_time` the wall time. */
#include <math.h>

#include "report/cell.h"
#include "report/writers.h"

/* Entries are written one by one: a tree of them all would be most of the time and memory. */
static void append_entry(GString *out, const Row *row, const char *name, double time_ns, double wall_ns,
                         json_t *details) {
    g_autoptr(json_t) entry =
        json_pack("{s:o, s:o, s:i, s:f, s:f, s:s}", "name", json_from_text(name), "run_name",
                  json_from_text(row->name), "threads", 1, "real_time", time_ns, "cpu_time",
                  isfinite(wall_ns) ? wall_ns : time_ns, "time_unit", "ns");
    json_object_update_new(entry, details);
    double rate = rate_of(row->bytes[SIDE_HEAD], time_ns);
    if (isfinite(rate))
        json_object_set_new(entry, "bytes_per_second", json_real(round(rate * 1e9)));
    gboolean is_first = out->str[out->len - 1] == '[';
    g_string_append(out, is_first ? "\n  " : ",\n  ");
    append_json(out, entry, 0);
}

static void append_benchmark(GString *out, const Row *row, Metric metric) {
    int count = 0;
    for (guint i = 0; i < row->rounds->len; i++)
        count += !!isfinite(((const Round *)row->rounds->pdata[i])->median_ns[SIDE_HEAD][metric]);
    int index = 0;
    for (guint i = 0; i < row->rounds->len; i++) {
        const Round *round = row->rounds->pdata[i];
        const double *median_ns = round->median_ns[SIDE_HEAD];
        if (isfinite(median_ns[metric]))
            append_entry(out, row, row->name, median_ns[metric], median_ns[METRIC_WALL],
                         json_pack("{s:s, s:i, s:i, s:I}", "run_type", "iteration", "repetitions", count,
                                   "repetition_index", index++, "iterations",
                                   (json_int_t)MAX(round->pairs, 1)));
    }
    g_autofree char *name = g_strconcat(row->name, "_median", NULL);
    append_entry(out, row, name, row->results[metric].spread[SIDE_HEAD].median_ns,
                 row->results[METRIC_WALL].spread[SIDE_HEAD].median_ns,
                 json_pack("{s:s, s:i, s:s, s:s, s:i}", "run_type", "aggregate", "repetitions", count,
                           "aggregate_name", "median", "aggregate_unit", "time", "iterations", count));
}

static json_t *context_of(const Table *table) {
    const Run *run = table->run;
    const Provenance *head = &run->sides[SIDE_HEAD];
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:s}", "date", json_from_text(run->started_at),
                     "host_name", json_from_text(run->host), "executable", "clgauge", "device",
                     json_from_text(head->device), "runtime", json_from_text(head->runtime), "commit",
                     json_from_text(head->commit), "metric", METRIC_NAMES[table->metric]);
}

void write_gbench(GString *out, const Table *table) {
    g_autoptr(json_t) context = context_of(table);
    g_string_append(out, "{\"context\": ");
    append_json(out, context, 0);
    g_string_append(out, ",\n\"benchmarks\": [");
    for (guint i = 0; i < table->lines->len; i++) {
        const Line *line = table->lines->pdata[i];
        if (isfinite(line->result->spread[SIDE_HEAD].median_ns))
            append_benchmark(out, line->row, table->metric);
    }
    g_string_append(out, "\n]}\n");
}
