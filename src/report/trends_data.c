/* Tracked history for programs: JSON, and CSV with a record for each point. There may be millions of points,
 * so they are written straight into the text. */
#include <math.h>

#include "report/escape.h"
#include "report/trends.h"
#include "report/writers.h"

enum { DECIMALS = 7 };

/* printf() would take most of the time. */
static void append_number(GString *out, double value, const char *none) {
    if (!isfinite(value)) {
        g_string_append(out, none);
    } else if (value < 0.01 || value > 1e11) {
        g_string_append_printf(out, "%.9g", value);
    } else {
        char digits[24];
        char *end = digits + sizeof digits;
        char *at = end;
        for (gint64 rest = llround(value * 1e7), place = 0; rest || place <= DECIMALS; rest /= 10, place++) {
            if (place == DECIMALS && at != end)
                *--at = '.';
            if (place >= DECIMALS || at != end || rest % 10)
                *--at = (char)('0' + rest % 10);
        }
        g_string_append_len(out, at, end - at);
    }
}

static void append_level(GString *out, Level level, const char *const labels[4], const char *none) {
    const double values[] = {level.median_ns, level.index, level.low, level.high};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        append_number(g_string_append(out, labels[i]), values[i], none);
}

/* The first point has nothing to differ from, where a row that came later was added. */
static const char *verdict_at(const Trends *trends, const Link *link) {
    gboolean is_origin = link->kind == LINK_START && link->position == trends->history->first_tracked;
    return VERDICT_NAMES[is_origin ? VERDICT_SAME : link->figures.verdict];
}

static gboolean is_measured(const Link *link) {
    return link->kind != LINK_UNCHANGED && link->kind != LINK_UNTIMED;
}

/* It takes the reference. */
static void append_value(GString *out, const char *before, json_t *value) {
    append_json(g_string_append(out, before), value, JSON_ENCODE_ANY);
    json_decref(value);
}

static json_t *event_to_json(const Trends *trends, const Event *event) {
    const Link *link = event->link;
    json_t *object = json_pack("{s:s, s:o, s:o}", "kind", EVENT_KIND_NAMES[event->kind], "commit",
                               json_from_text(trends_commit(trends, event->to)->hash), "from",
                               json_from_text(trends_commit(trends, event->from)->hash));
    if (event->kind == EVENT_DRIVER || event->kind == EVENT_HOST) {
        json_object_update_new(object,
                               json_pack("{s:o, s:o, s:o}", "host", json_from_text(link->machine->host),
                                         "runtime", json_from_text(link->machine->runtime), "driver",
                                         json_from_text(link->machine->driver)));
        return object;
    }
    json_object_update_new(object, figures_to_json(link->figures));
    json_object_set_new(object, "note", json_from_text(link->note));
    json_object_set_new(object, "run", link->run_id ? json_integer(link->run_id) : json_null());
    return object;
}

json_t *figures_to_json(Figures figures) {
    return json_pack("{s:s, s:o, s:o, s:o}", "verdict", VERDICT_NAMES[figures.verdict], "ratio",
                     json_from_number(exp(-figures.growth)), "low",
                     json_from_number(exp(-figures.growth - figures.margin)), "high",
                     json_from_number(exp(-figures.growth + figures.margin)));
}

static void append_series(GString *out, const Trends *trends, const Trend *trend, char *const *openings) {
    static const char *const LABELS[] = {", \"median_ns\": ", ", \"index\": ", ", \"low\": ", ", \"high\": "};
    append_value(out, "\n    {\"name\": ", json_from_text(trend->trail->name));
    append_value(out, ", \"device\": ", json_from_text(trend->trail->device));
    g_string_append_printf(out, ", \"metric\": \"%s\",\n     \"points\": [",
                           METRIC_NAMES[trend->trail->metric]);
    for (guint i = 0; i < trend->trail->links->len; i++) {
        const Link *link = trend_link(trend, i);
        g_string_append(out, openings[link->position - trends->first] + (i ? 0 : 1));
        append_level(out, trend->levels[i], LABELS, "null");
        g_string_append(g_string_append(out, ", \"verdict\": \""), verdict_at(trends, link));
        g_string_append(out, is_measured(link) ? "\", \"measured\": true}" : "\", \"measured\": false}");
    }
    g_string_append(out, "],\n     \"events\": [");
    for (guint i = 0; i < trend->events->len; i++)
        append_value(out, i ? ",\n      " : "\n      ", event_to_json(trends, trend_event(trend, i)));
    g_string_append(out, "]}");
}

void trends_write_json(GString *out, const Trends *trends) {
    g_autoptr(GPtrArray) openings = g_ptr_array_new_with_free_func(g_free);
    g_string_append_printf(out, "{\n  \"schema\": %d,\n  \"commits\": [", JSON_SCHEMA);
    for (int position = trends->first; position <= trends->last; position++) {
        const Commit *commit = trends_commit(trends, position);
        append_value(out, openings->len ? ",\n    " : "\n    ",
                     json_pack("{s:o, s:o, s:o}", "commit", json_from_text(commit->hash), "date",
                               json_from_text(commit->date), "subject", json_from_text(commit->subject)));
        GString *opening = g_string_new(NULL);
        append_value(opening, ",\n      {\"commit\": ", json_from_text(commit->hash));
        g_ptr_array_add(openings, g_string_free(opening, FALSE));
    }
    g_string_append(out, "],\n  \"series\": [");
    for (guint i = 0; i < trends->trends->len; i++)
        append_series(g_string_append(out, i ? "," : ""), trends, trends->trends->pdata[i],
                      (char *const *)openings->pdata);
    g_string_append(out, "]\n}\n");
}

/* The caller frees it. */
static char *csv_fields(const char *first, const char *second) {
    GString *fields = g_string_new(NULL);
    escape_csv(fields, first);
    escape_csv(g_string_append_c(fields, ','), second);
    return g_string_free(fields, FALSE);
}

void trends_write_csv(GString *out, const Trends *trends) {
    static const char *const COMMAS[] = {",", ",", ",", ","};
    g_autoptr(GPtrArray) commits = g_ptr_array_new_with_free_func(g_free);
    for (int position = trends->first; position <= trends->last; position++)
        g_ptr_array_add(commits, csv_fields(trends_commit(trends, position)->hash,
                                            trends_commit(trends, position)->date));
    g_string_append(out, "name,device,commit,date,median_ns,index,low,high,verdict,measured\n");
    for (guint t = 0; t < trends->trends->len; t++) {
        const Trend *trend = trends->trends->pdata[t];
        g_autofree char *series = csv_fields(trend->trail->name, trend->trail->device);
        for (guint i = 0; i < trend->trail->links->len; i++) {
            const Link *link = trend_link(trend, i);
            g_string_append_c(g_string_append(out, series), ',');
            g_string_append(out, commits->pdata[link->position - trends->first]);
            append_level(out, trend->levels[i], COMMAS, "");
            g_string_append(g_string_append_c(out, ','), verdict_at(trends, link));
            g_string_append(out, is_measured(link) ? ",true\n" : ",false\n");
        }
    }
}
