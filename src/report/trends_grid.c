/* Lays out tracked history as a document. */
#include <math.h>

#include "report/cell.h"
#include "report/grid.h"
#include "report/trends.h"

enum { WIDEST_SPARKLINE = 32, MOST_BARS = 120, PICTURE_HEIGHT = 20 };
/* A sparkline's full height stands for at least this factor. */
static const double LEAST_SPAN = 1.15;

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

/* Fills up to `most` heights from 0 to 1, spread evenly over the commits of all trends, and says how many. A
 * height is NAN where the row has no time. Changes within the noise stay low. */
static guint fill_heights(const Trends *trends, const Trend *trend, double *heights, guint most) {
    gint64 commits = trends->last - trends->first + 1;
    guint count = (guint)MIN(commits, most);
    double lowest = NAN;
    double highest = NAN;
    for (guint cell = 0, i = 0; cell < count; cell++) {
        gint64 end = trends->first + ((cell + 1) * commits + count - 1) / count;
        heights[cell] = NAN;
        for (; i < trend->trail->links->len && trend_link(trend, i)->position < end; i++)
            heights[cell] = isnan(trend->levels[i].index) ? heights[cell] : trend->levels[i].index;
        lowest = fmin(lowest, heights[cell]);
        highest = fmax(highest, heights[cell]);
    }
    for (guint cell = 0; cell < count; cell++)
        heights[cell] = log(heights[cell] / lowest) / log(fmax(highest / lowest, LEAST_SPAN));
    return count;
}

static char *sparkline_of(const Trends *trends, const Trend *trend) {
    static const char *const BLOCKS[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double heights[WIDEST_SPARKLINE];
    guint count = fill_heights(trends, trend, heights, WIDEST_SPARKLINE);
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append(line,
                        isnan(heights[i]) ? "·" : BLOCKS[lround(heights[i] * (G_N_ELEMENTS(BLOCKS) - 1))]);
    return g_string_free(line, FALSE);
}

static char *picture_of(const Trends *trends, const Trend *trend) {
    double heights[MOST_BARS];
    guint count = fill_heights(trends, trend, heights, MOST_BARS);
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
                                {CELL_SPARKLINE, keep(owned, sparkline_of(trends, trend)), NAN},
                                {CELL_FIGURE, keep(owned, cell_duration(latest.median_ns)), latest.median_ns},
                                {CELL_FIGURE, keep(owned, cell_ratio(latest.index, latest.low, latest.high)),
                                 latest.index}},
                      .details = details,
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
    Trend *const *all = (Trend *const *)trends->trends->pdata;
    gboolean has_one_device = g_str_equal(all[0]->trail->device, all[trends->trends->len - 1]->trail->device);
    for (guint i = 0; i < trends->trends->len; i++) {
        const Trend *trend = all[i];
        lines[i] = line_of(trends, trend, owned);
        lines[i].picture = is_html ? keep(owned, picture_of(trends, trend)) : NULL;
        lines[i].subtitle = has_one_device ? NULL : trend->trail->device;
        if (i == 0 || !g_str_equal(all[i - 1]->trail->device, trend->trail->device))
            lines[i].group = keep(owned, g_strconcat("On ", trend->trail->device, NULL));
    }
    const char *summary = keep(owned, trends_summary(trends));
    if (is_html && has_one_device)
        summary = keep(owned, g_strconcat(summary, "; on ", all[0]->trail->device, NULL));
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
