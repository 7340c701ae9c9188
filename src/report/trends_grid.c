/* Lays out tracked history as a document. */
#include <math.h>

#include "report/cell.h"
#include "report/grid.h"
#include "report/trends.h"

enum { MOST_BARS = 120, PICTURE_HEIGHT = 20 };

static const GridLine HEAD = {.cells = {{CELL_NAME, "row", NAN},
                                        {CELL_SPARKLINE, "trend", NAN},
                                        {CELL_FIGURE, "time", NAN},
                                        {CELL_FIGURE, "index", NAN}},
                              .details = (const Detail[]){{"changes", TONE_PLAIN}, {0}},
                              .picture = "trend"};

/* A grid only borrows, so `owned` frees what is made for it. */
static void *keep(GPtrArray *owned, void *memory) {
    g_ptr_array_add(owned, memory);
    return memory;
}

static char *picture_of(const Trends *trends, const Trend *trend) {
    double heights[MOST_BARS];
    guint count = (guint)MIN(trends->last - trends->first + 1, MOST_BARS);
    trend_heights(trends, trend, heights, count);
    g_autoptr(GString) bars = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(bars, "V%ldh1",
                               isnan(heights[i]) ? PICTURE_HEIGHT
                                                 : lround((PICTURE_HEIGHT - 2) * (1 - heights[i])));
    return g_strdup_printf("<svg class=\"base\" viewBox=\"0 0 %u %d\" preserveAspectRatio=\"none\" "
                           "aria-hidden=\"true\"><path d=\"M0 %d%sV%dz\"/></svg>",
                           count, PICTURE_HEIGHT, PICTURE_HEIGHT, bars->str, PICTURE_HEIGHT);
}

static GridLine line_of(const Trends *trends, const Trend *trend, GPtrArray *owned) {
    Detail *details = keep(owned, g_new0(Detail, trend->events->len + 1));
    for (guint i = 0, count = 0; i < trend->events->len; i++) {
        const char *text = keep(owned, event_describe(trends, trend_event(trend, i)));
        if (text)
            details[count++] = (Detail){text, event_tone(trend_event(trend, i))};
    }
    Level latest = trend_latest(trend);
    return (GridLine){.cells = {{CELL_NAME, trend->trail->name, NAN},
                                {CELL_SPARKLINE, keep(owned, trend_sparkline(trends, trend)), NAN},
                                {CELL_FIGURE, keep(owned, cell_duration(latest.median_ns)), latest.median_ns},
                                {CELL_FIGURE, keep(owned, cell_ratio(latest.index, latest.low, latest.high)),
                                 latest.index}},
                      .details = details,
                      .subtitle = trends_have_one_device(trends) ? NULL : trend->trail->device,
                      .is_changed = trend_has_change(trend)};
}

void trends_write(GString *out, const Trends *trends, const ReportStyle *style) {
    if (style->format == FORMAT_JSON || style->format == FORMAT_CSV) {
        (style->format == FORMAT_JSON ? trends_write_json : trends_write_csv)(out, trends);
        return;
    }
    gboolean is_html = style->format == FORMAT_HTML;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree GridLine *lines = g_new(GridLine, trends->trends->len);
    for (guint i = 0; i < trends->trends->len; i++) {
        const Trend *trend = trends->trends->pdata[i];
        lines[i] = line_of(trends, trend, owned);
        lines[i].picture = is_html ? keep(owned, picture_of(trends, trend)) : NULL;
        if (trends_start_device(trends, i))
            lines[i].group = keep(owned, g_strconcat("On ", trend->trail->device, NULL));
    }
    const char *summary = keep(owned, trends_summary(trends));
    const Trend *first = trends->trends->pdata[0];
    if (is_html && trends_have_one_device(trends))
        summary = keep(owned, g_strconcat(summary, "; on ", first->trail->device, NULL));
    g_auto(GStrv) footnotes = trends_footnotes(trends);
    g_autoptr(GPtrArray) graphs = is_html ? trends_plot(trends) : NULL;
    Document document = {.summary = summary,
                         .head = HEAD,
                         .lines = lines,
                         .line_count = trends->trends->len,
                         .footnotes = footnotes,
                         .title = "Benchmark History",
                         .can_have_changes = TRUE,
                         .graphs = graphs,
                         .plot_command = "clgauge history --plots FOLDER"};
    write_document(out, &document, style);
}
