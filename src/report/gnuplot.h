/* Builds graphs as gnuplot commands, and draws them. The callers decide what a graph shows. */
#pragma once

#include <glib.h>

typedef struct {
    char *name; /* of its files, without an ending */
    char *title;
    guint width, height; /* in pixels */
    gboolean shows_change;
    GString *commands; /* the data, the settings and one `plot`; no terminal and no output */
} Graph;

/* Returns an empty list, which owns the graphs that are added to it. */
GPtrArray *graphs_new(void);

/* Adds a graph in the common style. `name` is changed as needed to be a safe, unique file name. */
Graph *graphs_add(GPtrArray *graphs, const char *name, const char *title, guint width, guint height);

/* Adds the page's number, from 0, to a graph's name and title, unless there is only one. */
void graph_number_page(GString *name, GString *title, guint page, guint pages);

#define graph_printf(graph, ...) g_string_append_printf((graph)->commands, __VA_ARGS__)
/* Appends users' text as a string literal, with its middle left out beyond `longest` characters. */
void graph_quote(Graph *graph, const char *text, guint longest);
/* Does the same for a tic's label, which gnuplot reads as a format. */
void graph_quote_tic(Graph *graph, const char *text, guint longest);
/* Makes the axis, 'x' or 'y', logarithmic over at least that positive range, with round tics. */
void graph_set_log_axis(Graph *graph, char axis, double low, double high);
/* Labels the axis, whose values are seconds, in ns, µs and ms. */
void graph_label_seconds(Graph *graph, char axis);

/* These gnuplot literals are colours that colour-blind readers can tell apart too. */
enum { GRAPH_COLOUR_COUNT = 6 };
extern const char *const GRAPH_COLOURS[GRAPH_COLOUR_COUNT];

/* Writes NAME.gp for each graph, and has it draw NAME.svg and NAME.png. The folder is made if missing. */
gboolean graphs_draw(const GPtrArray *graphs, const char *folder, GError **error);

/* Returns each graph as an SVG document, without writing a file. Free them with g_strfreev(). */
char **graphs_to_svg(const GPtrArray *graphs, GError **error);
