/* Tracked history as one self-contained page. */
#include <math.h>

#include "report/cell.h"
#include "report/escape.h"
#include "report/page.h"
#include "report/trends.h"

enum { MOST_CELLS = 120, PICTURE_HEIGHT = 20 };

static void append_picture(GString *out, const Trends *trends, const Trend *trend) {
    double heights[MOST_CELLS];
    guint count = (guint)MIN(trends->last - trends->first + 1, MOST_CELLS);
    trend_heights(trends, trend, heights, count);
    g_string_append_printf(out,
                           "<svg class=\"base\" viewBox=\"0 0 %u %d\" preserveAspectRatio=\"none\" "
                           "aria-hidden=\"true\"><path d=\"M0 %d",
                           count, PICTURE_HEIGHT, PICTURE_HEIGHT);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(out, "V%ldh1",
                               isnan(heights[i]) ? PICTURE_HEIGHT
                                                 : lround((PICTURE_HEIGHT - 2) * (1 - heights[i])));
    g_string_append_printf(out, "V%dz\"/></svg>", PICTURE_HEIGHT);
}

static void append_figure(GString *out, double value, char *text) {
    page_open_cell(out, "figure", value);
    g_string_append(g_string_append(out, text), "</td>");
    g_free(text);
}

static void append_line(GString *out, const Trends *trends, const Trend *trend) {
    g_string_append(out, trend_has_change(trend) ? "<tr class=\"changed\">" : "<tr>");
    g_string_append(out, "<td class=\"name\">");
    escape_html(out, trend->trail->name);
    if (!trends_have_one_device(trends))
        page_element(g_string_append(out, "<br>"), "small", NULL, trend->trail->device);
    g_string_append(out, "</td>");
    Level latest = trend_latest(trend);
    append_figure(out, latest.median_ns, cell_duration(latest.median_ns));
    append_figure(out, latest.index, cell_ratio(latest.index, latest.low, latest.high));
    page_open_cell(out, "samples", NAN);
    append_picture(out, trends, trend);
    g_string_append(out, "</td>");
    page_open_cell(out, "events", NAN);
    for (guint i = 0; i < trend->events->len; i++) {
        g_autofree char *text = event_describe(trends, trend_event(trend, i));
        if (text)
            page_element(out, "div", PAGE_TONES[event_tone(trend_event(trend, i))], text);
    }
    g_string_append(out, "</td></tr>\n");
}

void trends_write_html(GString *out, const Trends *trends) {
    page_begin(out, "Benchmark History");
    g_autofree char *counts = trends_summary(trends);
    const Trend *first = trends->trends->pdata[0];
    g_autofree char *summary =
        g_strjoin("; on ", counts, trends_have_one_device(trends) ? first->trail->device : NULL, NULL);
    page_element(out, "p", "summary", summary);
    page_filter(out, TRUE);
    g_string_append(out, "<table id=\"rows\"><thead><tr>");
    page_heading(out, "name", "row");
    page_heading(out, "figure", "time");
    page_heading(out, "figure", "index");
    g_string_append(out, "<th scope=\"col\" class=\"samples\">trend</th>"
                         "<th scope=\"col\" class=\"events\">changes</th></tr></thead>\n<tbody>\n");
    for (guint i = 0; i < trends->trends->len; i++)
        append_line(out, trends, trends->trends->pdata[i]);
    g_string_append(out, "</tbody></table>");
    g_auto(GStrv) footnotes = trends_footnotes(trends);
    page_footnotes(out, footnotes);
    g_autoptr(GPtrArray) graphs = trends_plot(trends);
    page_graphs(out, graphs, "clgauge history --plots FOLDER");
    page_end(out);
}
