#include <math.h>

#include "report/caption.h"
#include "report/plot.h"

enum {
    ROWS_A_PAGE = 50,
    ROW_HEIGHT = 18,
    FRAME_HEIGHT = 120,
    WIDTH = 960,
    LONGEST_NAME = 56,
    CHARACTER_WIDTH = 7
};

typedef struct {
    double value, low, high;
} ErrorBar;

typedef struct {
    Graph *graph;
    const Table *table;
    const Line *const *lines;
    guint count;
} Page;

/* The value is NAN if the line has nothing to draw. The bounds stay positive, for a logarithmic axis. */
static ErrorBar bar_of(const Table *table, const Line *line) {
    const Result *result = line->result;
    TimeRange rounds = line_span_of_medians(table, line, SIDE_HEAD);
    ErrorBar bar = {result->ratio, result->low, result->high};
    if (!run_has_base(table->run))
        bar =
            (ErrorBar){result->spread[SIDE_HEAD].median_ns / 1e9, rounds.low_ns / 1e9, rounds.high_ns / 1e9};
    if (!(bar.value > 0 && isfinite(bar.value)))
        return (ErrorBar){NAN, NAN, NAN};
    bar.low = isnan(bar.low) ? bar.value : fmax(bar.low, bar.value / 100);
    bar.high = isnan(bar.high) ? bar.value : fmin(bar.high, bar.value * 100);
    return bar;
}

static void set_row_tics(const Page *page) {
    Graph *graph = page->graph;
    graph_printf(graph, "set yrange [%u.8:0.2]\nset y2range [%u.8:0.2]\nset tics scale 0\nset border 1\n",
                 page->count, page->count);
    graph_printf(graph, "set ytics ()\nset y2tics () textcolor rgb '#222222'\n");
    glong longest = 0;
    for (guint i = 0; i < page->count; i++) {
        const Line *line = page->lines[i];
        longest = MAX(longest, g_utf8_strlen(line->row->name, -1));
        graph_printf(graph, "set ytics add (");
        graph_quote_tic(graph, line->row->name, LONGEST_NAME);
        graph_printf(graph, " %u); set y2tics add (", i + 1);
        graph_quote_tic(graph, *line->change ? line->change : line->figures[0], LONGEST_NAME);
        graph_printf(graph, " %u)\n", i + 1);
    }
    /* gnuplot's own margin for long tics leaves too little for the data. */
    graph_printf(graph, "set lmargin at screen %.3f\n",
                 (double)(MIN(longest, LONGEST_NAME) + 5) * CHARACTER_WIDTH / WIDTH);
}

/* Returns the range for the axis. An interval counts only up to a factor of 2 from its value. */
static ErrorBar append_data(const Page *page) {
    static const char *const COLOURS[] = {"0x333333", "0x009e73", "0xd55e00", "0x777777"};
    ErrorBar span = {NAN, NAN, NAN};
    graph_printf(page->graph, "$rows << END\n# position value low high colour\n");
    for (guint i = 0; i < page->count; i++) {
        ErrorBar bar = bar_of(page->table, page->lines[i]);
        page->graph->shows_change |= verdict_is_change(page->lines[i]->result->verdict);
        if (isnan(bar.value))
            continue;
        graph_printf(page->graph, "%u %g %g %g %s\n", i + 1, bar.value, bar.low, bar.high,
                     COLOURS[page->lines[i]->tone]);
        span.low = fmin(span.low, fmax(bar.low, bar.value / 2));
        span.high = fmax(span.high, fmin(bar.high, bar.value * 2));
    }
    graph_printf(page->graph, "END\n");
    return span;
}

static void set_ratio_axis(const Page *page, ErrorBar span) {
    Graph *graph = page->graph;
    double low = fmin(span.low, 0.94);
    double high = fmax(span.high, 1.06);
    if (high / low > 3)
        graph_set_log_axis(graph, 'x', low, high);
    else
        graph_printf(graph, "set xrange [%g:%g]\n", low - (high - low) / 20, high + (high - low) / 20);
    graph_printf(graph,
                 "set arrow from first 1, graph 0 to first 1, graph 1 nohead linecolor rgb '#777777'\n");
    g_autofree char *label = g_strdup_printf(
        "%s, with %s (below 1, %s takes longer)", page->table->headings[2],
        page->table->run->kind == RUN_UNPAIRED ? "spread" : "95% interval", page->table->labels[SIDE_HEAD]);
    graph_printf(graph, "set xlabel ");
    graph_quote(graph, label, 2 * LONGEST_NAME);
    graph_printf(graph, "\n");
}

static void set_time_axis(const Page *page, ErrorBar span) {
    graph_set_log_axis(page->graph, 'x', fmin(span.low, 1), fmax(span.high, fmin(span.low, 1)));
    graph_label_seconds(page->graph, 'x');
    graph_printf(page->graph,
                 "set xlabel 'median time (bars: from the lowest to the highest median of a round)'\n");
}

static void draw_page(const Page *page) {
    ErrorBar span = append_data(page);
    set_row_tics(page);
    if (run_has_base(page->table->run))
        set_ratio_axis(page, span);
    else
        set_time_axis(page, span);
    graph_printf(page->graph, "unset key\nset errorbars small\nplot %s\n",
                 isnan(span.low) ? "NaN"
                                 : "$rows using 2:1:3:4:5 with xerrorbars pointtype 7 pointsize 0.7 "
                                   "linewidth 2 linecolor rgb variable");
}

GPtrArray *plot_table(const Table *table) {
    GPtrArray *graphs = graphs_new();
    guint total = table->lines->len;
    guint pages = (total + ROWS_A_PAGE - 1) / ROWS_A_PAGE;
    gboolean has_base = run_has_base(table->run);
    g_autofree char *device = caption_device(table);
    for (guint number = 0; number < pages; number++) {
        guint first = number * total / pages;
        guint count = (number + 1) * total / pages - first;
        g_autoptr(GString) name = g_string_new(has_base ? "ratio" : "times");
        g_autoptr(GString) title = g_string_new(NULL);
        g_string_printf(title, "%s %s time on %s", has_base ? "Ratio of" : "Each row's",
                        METRIC_NAMES[table->metric], device);
        graph_number_page(name, title, number, pages);
        Graph *graph = graphs_add(graphs, name->str, title->str, WIDTH, FRAME_HEIGHT + count * ROW_HEIGHT);
        draw_page(&(Page){graph, table, (const Line *const *)table->lines->pdata + first, count});
    }
    plot_sizes(graphs, table);
    return graphs;
}
