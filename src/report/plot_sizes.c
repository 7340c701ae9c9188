#include <math.h>

#include "report/caption.h"
#include "report/curves.h"
#include "report/plot.h"
#include "stats/summary.h"

enum { WIDTH = 960, HEIGHT = 560, LONGEST_KEY = 48, MOST_SIZE_TICS = 18 };

typedef enum { QUANTITY_TIME, QUANTITY_BANDWIDTH, QUANTITY_FLOPS, QUANTITY_COUNT } Quantity;
static const char *const QUANTITY_NAMES[] = {"time", "bandwidth", "flops"};
static const char *const QUANTITY_LABELS[] = {"time", "GB/s", "GFLOP/s"};

static const char *const SIDE_STYLES[] = {"dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9",
                                          "linewidth 2 pointtype 7 pointsize 0.6"};

/* A page shows as many curves of one family as there are colours. */
typedef struct {
    const Table *table;
    const Curve *const *curves;
    guint count;
    Quantity quantity;
    guint points[GRAPH_COLOUR_COUNT][SIDE_COUNT];
    double low, high; /* of the bands */
    gboolean shows_change;
    GArray *sizes; /* double */
    GString *data;
} Page;

/* Returns seconds, or work per nanosecond, which is not positive if the row has no such work. */
static double value_at(const Page *page, const Row *row, Side side, double time_ns) {
    if (page->quantity == QUANTITY_TIME)
        return time_ns / 1e9;
    return (page->quantity == QUANTITY_BANDWIDTH ? row->bytes : row->flops)[side] / time_ns;
}

static gboolean add_point(Page *page, const Point *point, Side side) {
    const Row *row = point->line->row;
    double value = value_at(page, row, side, point->line->result->spread[side].median_ns);
    if (!(value > 0 && isfinite(value)))
        return FALSE;
    TimeRange rounds = line_span_of_medians(page->table, point->line, side);
    double a = value_at(page, row, side, rounds.low_ns);
    double b = value_at(page, row, side, rounds.high_ns);
    g_string_append_printf(page->data, "%.15g %g %g %g\n", point->size, value, MIN(a, b), MAX(a, b));
    page->low = fmin(page->low, MIN(a, b));
    page->high = fmax(page->high, MAX(a, b));
    page->shows_change |= verdict_is_change(point->line->result->verdict);
    g_array_append_val(page->sizes, point->size);
    return TRUE;
}

static void gather_points(Page *page) {
    for (guint i = 0; i < page->count; i++) {
        const GArray *points = page->curves[i]->points;
        for (Side side = table_first_side(page->table); side < SIDE_COUNT; side++) {
            g_string_append_printf(page->data, "$%s%u << END\n# size median low high\n", SIDE_NAMES[side], i);
            for (guint at = 0; at < points->len; at++)
                page->points[i][side] += (guint)add_point(page, &g_array_index(points, Point, at), side);
            g_string_append(page->data, "END\n");
        }
    }
}

static void append_size_tic(Graph *graph, double size) {
    static const struct {
        double factor;
        const char *suffix;
    } UNITS[] = {{1e9, "G"}, {0x1p30, "Gi"}, {1e6, "M"}, {0x1p20, "Mi"}, {1e3, "k"}, {0x1p10, "Ki"}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        if (size >= 10000 && fmod(size, UNITS[i].factor) == 0) {
            graph_printf(graph, "set xtics add ('%g%s' %.15g)\n", size / UNITS[i].factor, UNITS[i].suffix,
                         size);
            return;
        }
    }
    graph_printf(graph, "set xtics add ('%.7g' %.15g)\n", size, size);
}

/* The tics are the sizes that were measured, less those that would overlap. */
static void set_size_axis(Graph *graph, GArray *list) {
    double *sizes = (double *)(void *)list->data;
    size_t count = sort_numbers(sizes, list->len);
    gboolean is_log = sizes[0] > 0;
    double first = is_log ? log(sizes[0]) : sizes[0];
    double length = (is_log ? log(sizes[count - 1]) : sizes[count - 1]) - first;
    double margin = length > 0 ? length / 40 : 1;
    double ends[] = {first - margin, first + length + margin};
    graph_printf(graph, "%sset xrange [%.15g:%.15g]\nset xtics ()\n", is_log ? "set logscale x\n" : "",
                 is_log ? exp(ends[0]) : ends[0], is_log ? exp(ends[1]) : ends[1]);
    double previous = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double position = is_log ? log(sizes[i]) : sizes[i];
        if (position - previous > length / MOST_SIZE_TICS) {
            append_size_tic(graph, sizes[i]);
            previous = position;
        }
    }
}

static void append_bands(Graph *graph, const Page *page) {
    for (guint i = 0; i < page->count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (page->points[i][side])
                graph_printf(graph, "$%s%u using 1:3:4 with %s linecolor rgb %s notitle, \\\n  ",
                             SIDE_NAMES[side], i, page->points[i][side] > 1 ? "filledcurves" : "lines",
                             GRAPH_COLOURS[i]);
}

static void append_curves(Graph *graph, const Page *page) {
    for (guint i = 0; i < page->count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++) {
            if (!page->points[i][side])
                continue;
            graph_printf(graph, "$%s%u using 1:2 with linespoints %s linecolor rgb %s title ",
                         SIDE_NAMES[side], i, SIDE_STYLES[side], GRAPH_COLOURS[i]);
            const char *name = *page->curves[i]->name ? page->curves[i]->name : page->curves[i]->family;
            graph_quote(graph, side == SIDE_HEAD || !page->points[i][SIDE_HEAD] ? name : "", LONGEST_KEY);
            graph_printf(graph, ", \\\n  ");
        }
    }
}

static void append_side_keys(Graph *graph, const Table *table) {
    for (Side side = table_first_side(table); side < SIDE_COUNT; side++) {
        graph_printf(graph, "keyentry with linespoints %s linecolor rgb '#555555' title ", SIDE_STYLES[side]);
        graph_quote(graph, table->labels[side], LONGEST_KEY);
        graph_printf(graph, side == SIDE_HEAD ? "\n" : ", \\\n  ");
    }
}

static void draw_page(Graph *graph, Page *page) {
    guint key_rows = (page->count + SIDE_COUNT + 1) / 2;
    graph->shows_change = page->shows_change;
    g_string_append(graph->commands, page->data->str);
    set_size_axis(graph, page->sizes);
    graph_set_log_axis(graph, 'y', page->low, page->high);
    if (page->quantity == QUANTITY_TIME)
        graph_label_seconds(graph, 'y');
    graph_printf(
        graph,
        "set xlabel 'size (bands: from the lowest to the highest median of a round)'\nset ylabel '%s'\n"
        "set bmargin %.1f\n"
        "set key at screen 0.5, screen 0.015 center bottom Left reverse samplen 3 maxrows %u\n"
        "set style fill transparent solid 0.12 noborder\nplot ",
        QUANTITY_LABELS[page->quantity], 4.5 + key_rows, key_rows);
    append_bands(graph, page);
    append_curves(graph, page);
    append_side_keys(graph, page->table);
}

static void plot_family(GPtrArray *graphs, const Table *table, const Curve *const *curves, guint total,
                        Quantity quantity) {
    const char *family = curves[0]->family;
    guint pages = (total + GRAPH_COLOUR_COUNT - 1) / GRAPH_COLOUR_COUNT;
    g_autofree char *device = caption_device(table);
    for (guint number = 0; number < pages; number++) {
        guint first = number * total / pages;
        g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GString) data = g_string_new(NULL);
        Page page = {table,          curves + first, (number + 1) * total / pages - first,
                     quantity,       .low = NAN,     .high = NAN,
                     .sizes = sizes, .data = data};
        gather_points(&page);
        if (!sizes->len)
            continue;
        g_autoptr(GString) name = g_string_new(NULL);
        g_autoptr(GString) title = g_string_new(NULL);
        g_string_printf(name, "%.60s-%s", family, QUANTITY_NAMES[quantity]);
        g_string_printf(title, "%s: %s by the %s clock on %s", family, QUANTITY_NAMES[quantity],
                        METRIC_NAMES[table->metric], device);
        graph_number_page(name, title, number, pages);
        draw_page(graphs_add(graphs, name->str, title->str, WIDTH, HEIGHT), &page);
    }
}

void plot_sizes(GPtrArray *graphs, const Table *table) {
    g_autoptr(GPtrArray) list = curves_of_table(table);
    const Curve *const *curves = (const Curve *const *)list->pdata;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && g_str_equal(curves[end]->family, curves[first]->family))
            end++;
        for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
            plot_family(graphs, table, curves + first, end - first, quantity);
    }
}
