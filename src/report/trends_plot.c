/* Each trend as a staircase in its band, with its steps labelled. */
#include <math.h>

#include "report/cell.h"
#include "report/trends.h"

enum { WIDTH = 960, HEIGHT = 380, MOST_TICS = 8, MOST_LABELS = 8, MOST_MARKS = 40, MOST_STAIRS = 2000 };

static void append_point(Graph *graph, double x, Level level) {
    graph_printf(graph, "%g %g %g %g\n", x, level.index, level.low, level.high);
}

/* A level lasts from its commit to the next. Of more levels than there are pixels, only some are drawn. */
static void append_data(Graph *graph, const Trend *trend) {
    guint count = trend->trail->links->len;
    double low = 1;
    double high = 1;
    Level shown = {NAN, NAN, NAN, NAN};
    graph_printf(graph, "$trend << END\n# commit index low high\n");
    for (guint i = 0; i < count; i++) {
        Level level = trend->levels[i];
        gboolean is_last = i + 1 == count;
        if (!is_last &&
            (i % (count / MOST_STAIRS + 1) || (level.index == shown.index && level.low == shown.low)))
            continue;
        int position = trend_link(trend, i)->position;
        if (!isnan(shown.index))
            append_point(graph, position, shown);
        if (!isnan(level.index))
            append_point(graph, position, level);
        else if (!isnan(shown.index))
            graph_printf(graph, "\n");
        shown = level;
        low = fmin(low, fmax(level.low, level.index / 1.5));
        high = fmax(high, fmin(level.high, level.index * 1.5));
    }
    if (!isnan(shown.index))
        append_point(graph, trend_link(trend, count - 1)->position + 1, shown);
    double room = fmax(high - low, 0.05);
    graph_printf(graph, "END\nset yrange [%g:%g]\n", fmax(low - 0.15 * room, 0), high + 0.3 * room);
}

static void set_axes(Graph *graph, const Trends *trends) {
    graph_printf(graph, "set xrange [%d:%d]\n", trends->first, trends->last + 1);
    graph_printf(graph,
                 "set ylabel 'time relative to the first commit'\nset rmargin 6\nunset key\nset xtics ()\n");
    int stride = (trends->last - trends->first) / MOST_TICS + 1;
    for (int position = trends->first; position <= trends->last; position += stride) {
        g_autofree char *hash = g_strndup(trends_commit(trends, position)->hash, SHORT_HASH_LENGTH);
        graph_printf(graph, "set xtics add (");
        graph_quote_tic(graph, hash, SHORT_HASH_LENGTH);
        graph_printf(graph, " %d)\n", position);
    }
}

/* Labels stand in rows at the top, each beside a line down to its commit. */
static void append_mark(Graph *graph, const Trends *trends, const Event *event, const char *label,
                        guint row) {
    static const char *const COLOURS[] = {"#777777", "#009e73", "#d55e00", "#777777"};
    const char *colour = COLOURS[event_tone(event)];
    int position = event->kind == EVENT_UNTIMED ? event->from : event->to;
    double top = 0.97 - 0.06 * (row % 3);
    graph_printf(graph, "set arrow from %d, graph 0 to %d, graph %g nohead dashtype 3 linecolor rgb '%s'\n",
                 position, position, top, colour);
    if (!label)
        return;
    gboolean is_late = 2 * position > trends->first + trends->last;
    graph_printf(graph, "set label ");
    graph_quote(graph, label, 60);
    graph_printf(graph, " at %d, graph %g %s offset %g, 0 front textcolor rgb '%s'\n", position, top,
                 is_late ? "right" : "left", is_late ? -0.5 : 0.5, colour);
}

static char *label_for(const Trends *trends, const Event *event) {
    const Figures *figures = &event->link->figures;
    if (!event_is_change(event))
        return g_strdup(event->kind == EVENT_UNTIMED ? VERDICT_NAMES[figures->verdict]
                                                     : EVENT_KIND_NAMES[event->kind]);
    g_autofree char *change = cell_change(figures->verdict, exp(-figures->growth));
    if (event->kind == EVENT_CREEP)
        return g_strdup_printf("crept %s since %.7s", change, trends_commit(trends, event->from)->hash);
    return g_strdup_printf("%.7s: %s", trends_commit(trends, event->to)->hash, change);
}

static double weight_of(const Event *event) {
    return event_is_change(event) ? fabs(event->link->figures.growth) : event->kind == EVENT_HOST ? -1 : 0;
}

static int compare_weights(gconstpointer a, gconstpointer b) {
    return (weight_of(a) < weight_of(b)) - (weight_of(a) > weight_of(b));
}

static void append_marks(Graph *graph, const Trends *trends, const Trend *trend) {
    g_autoptr(GArray) events = g_array_copy(trend->events);
    g_array_sort(events, compare_weights);
    for (guint i = 0; i < MIN(events->len, MOST_MARKS); i++) {
        const Event *event = &g_array_index(events, Event, i);
        g_autofree char *label = i < MOST_LABELS ? label_for(trends, event) : NULL;
        if (label || event->kind != EVENT_HOST)
            append_mark(graph, trends, event, label, i);
    }
}

GPtrArray *trends_plot(const Trends *trends) {
    GPtrArray *graphs = graphs_new();
    for (guint i = 0; i < trends->trends->len; i++) {
        const Trend *trend = trends->trends->pdata[i];
        if (isnan(trend_latest(trend).index))
            continue;
        g_autofree char *name = g_strconcat("history-", trend->trail->name, NULL);
        g_autofree char *title = g_strdup_printf("%s on %s", trend->trail->name, trend->trail->device);
        Graph *graph = graphs_add(graphs, name, title, WIDTH, HEIGHT);
        graph->shows_change = trend_has_change(trend);
        append_data(graph, trend);
        set_axes(graph, trends);
        append_marks(graph, trends, trend);
        graph_printf(graph,
                     "plot $trend using 1:3:4 with filledcurves fillstyle solid 1 noborder linecolor rgb "
                     "'#cce3f0', $trend using 1:2 with lines linewidth 2 linecolor rgb %s\n",
                     GRAPH_COLOURS[0]);
    }
    return graphs;
}
