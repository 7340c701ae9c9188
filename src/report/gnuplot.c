#include "report/gnuplot.h"

#include <math.h>

#include "report/escape.h"
#include "support/child.h"
#include "support/error.h"
#include "support/folder.h"

enum { LONGEST_FILE_NAME = 80, LONGEST_TITLE = 130 };

const char *const GRAPH_COLOURS[] = {"'#0072b2'", "'#d55e00'", "'#009e73'",
                                     "'#cc79a7'", "'#e69f00'", "'#56b4e9'"};

static const char COMMON_STYLE[] = "set border 3 linecolor rgb '#777777'\n"
                                   "set tics nomirror out scale 0.5 textcolor rgb '#222222'\n"
                                   "set grid xtics ytics back linetype 1 linecolor rgb '#e8e8e8'\n"
                                   "set micro\n";

static void graph_free(gpointer data) {
    Graph *graph = data;
    g_free(graph->name);
    g_free(graph->title);
    g_string_free(graph->commands, TRUE);
    g_free(graph);
}

GPtrArray *graphs_new(void) {
    return g_ptr_array_new_with_free_func(graph_free);
}

/* Names are compared without case, since some file systems and artifact archives ignore it. */
static gboolean has_name(gconstpointer graph, gconstpointer name) {
    return g_ascii_strcasecmp(((const Graph *)graph)->name, name) == 0;
}

static char *unused_name(GPtrArray *graphs, const char *wanted) {
    g_autofree char *stem = g_strndup(wanted, LONGEST_FILE_NAME);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
    char *name = g_strdup(stem);
    for (guint number = graphs->len + 1; g_ptr_array_find_with_equal_func(graphs, name, has_name, NULL);
         number++) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, number);
    }
    return name;
}

Graph *graphs_add(GPtrArray *graphs, const char *name, const char *title, guint width, guint height) {
    Graph *graph = g_new0(Graph, 1);
    *graph =
        (Graph){unused_name(graphs, name), g_strdup(title), width, height, FALSE, g_string_new(COMMON_STYLE)};
    g_ptr_array_add(graphs, graph);
    /* A label stands in for the title, which gnuplot centres on the axes and may push off the edge. */
    graph_printf(graph, "set tmargin 3\nset label ");
    graph_quote(graph, title, LONGEST_TITLE);
    graph_printf(graph, " at screen 0.5, screen %.4f center\n", 1 - 20.0 / height);
    return graph;
}

void graph_number_page(GString *name, GString *title, guint page, guint pages) {
    if (pages == 1)
        return;
    g_string_append_printf(name, "-%0*u", (int)log10(pages) + 1, page + 1);
    g_string_append_printf(title, " (%u of %u)", page + 1, pages);
}

void graph_quote(Graph *graph, const char *text, guint longest) {
    g_autoptr(GString) shown = g_string_new(NULL);
    escape_terminal(shown, text);
    glong length = g_utf8_strlen(shown->str, -1);
    if (length > longest) {
        gssize from = g_utf8_offset_to_pointer(shown->str, longest / 2) - shown->str;
        gssize to = g_utf8_offset_to_pointer(shown->str, length - longest / 2 + 1) - shown->str;
        g_string_insert(g_string_erase(shown, from, to - from), from, "…");
    }
    /* The SVG terminal copies what looks like a character reference, and a bad one spoils the file. */
    g_string_replace(shown, "&#", "&\u200b#", 0);
    escape_gnuplot(graph->commands, shown->str);
}

void graph_quote_tic(Graph *graph, const char *text, guint longest) {
    g_autoptr(GString) literal = g_string_new(NULL);
    graph_quote(&(Graph){.commands = literal}, text, longest);
    g_string_replace(literal, "%", "%%", 0);
    g_string_append(graph->commands, literal->str);
}

/* Maps the steps ..., -1, 0, 1, 2, 3, ... to the values ..., 0.5, 1, 2, 5, 10, ... */
static double round_value(int step) {
    static const double MANTISSAS[] = {1, 2, 5};
    int decade = (int)floor(step / 3.0);
    return MANTISSAS[step - 3 * decade] * pow(10, decade);
}

void graph_set_log_axis(Graph *graph, char axis, double low, double high) {
    int first = 3 * (int)floor(log10(low));
    while (round_value(first + 1) < low)
        first++;
    int last = first + 1;
    while (round_value(last) < high)
        last++;
    graph_printf(graph, "set logscale %c\nset %crange [%g:%g]\nset %ctics (", axis, axis,
                 round_value(first) / 1.02, round_value(last) * 1.02, axis);
    const char *separator = "";
    for (int step = first; step <= last; step++) {
        if (last - first > 12 && step % 3)
            continue;
        graph_printf(graph, "%s%g", separator, round_value(step));
        separator = ", ";
    }
    graph_printf(graph, ")\n");
}

void graph_label_seconds(Graph *graph, char axis) {
    graph_printf(graph, "set format %c '%%.0s %%cs'\n", axis);
}

static void append_terminal(GString *script, const Graph *graph, const char *terminal, const char *font) {
    g_string_append_printf(script, "set terminal %s size %u,%u noenhanced font '%s' background '#ffffff'\n",
                           terminal, graph->width, graph->height, font);
}

static void append_svg_start(GString *script, const Graph *graph) {
    g_string_append(script, "reset\nset encoding utf8\n");
    append_terminal(script, graph, "svg", "sans-serif,12");
}

static char *script_of(const Graph *graph) {
    GString *script = g_string_new("# Run this with gnuplot to redraw the SVG and the PNG beside it.\n");
    append_svg_start(script, graph);
    g_string_append_printf(
        script,
        "folder = './'\n"
        "if (exists('ARG0')) {\n"
        "    do for [i = 1:strlen(ARG0)] { if (ARG0[i:i] eq '/') { folder = ARG0[1:i] } }\n"
        "}\n"
        "set output folder.'%s.svg'\n\n%s\n",
        graph->name, graph->commands->str);
    append_terminal(script, graph, "pngcairo", "sans,9");
    g_string_append_printf(script, "set output folder.'%s.png'\nreplot\nunset output\n", graph->name);
    return g_string_free(script, FALSE);
}

static char *run_gnuplot(const char *commands, const char *folder, GError **error) {
    g_autoptr(GError) cause = NULL;
    /* Only when it reads a file does gnuplot stop at the first error, with a failing status. */
    const char *const argv[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    char *output = child_run(argv, folder, NULL, commands, &cause);
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return fail_null(error, "cannot draw graphs: gnuplot is not on the PATH. Install it "
                                "(apt-get install gnuplot-nox)");
    if (!output)
        g_propagate_prefixed_error(error, g_steal_pointer(&cause), "cannot draw graphs: ");
    return output;
}

gboolean graphs_draw(const GPtrArray *graphs, const char *folder, GError **error) {
    if (!folder_make_ignored(folder, error))
        return FALSE;
    g_autoptr(GString) commands = g_string_new(NULL);
    for (guint i = 0; i < graphs->len; i++) {
        const Graph *graph = graphs->pdata[i];
        g_autofree char *path = g_strdup_printf("%s/%s.gp", folder, graph->name);
        g_autofree char *script = script_of(graph);
        if (!g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error))
            return FALSE;
        g_string_append_printf(commands, "load './%s.gp'\n", graph->name);
    }
    g_autofree char *output = run_gnuplot(commands->str, folder, error);
    return output != NULL;
}

char **graphs_to_svg(const GPtrArray *graphs, GError **error) {
    g_autoptr(GString) commands = g_string_new("set print '-'\n");
    for (guint i = 0; i < graphs->len; i++) {
        const Graph *graph = graphs->pdata[i];
        /* No label holds a form feed, so that character can separate the documents. */
        g_string_append(commands, i ? "print \"\\014\"\n" : "");
        append_svg_start(commands, graph);
        g_string_append_printf(commands, "%sset terminal unknown\n", graph->commands->str);
    }
    g_autofree char *output = run_gnuplot(commands->str, NULL, error);
    if (!output)
        return NULL;
    char **documents = g_strsplit(output, "\f", -1);
    for (char **document = documents; *document; document++)
        g_strchug(*document);
    return documents;
}
