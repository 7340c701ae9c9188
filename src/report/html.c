/* Writes a document as one self-contained page. page.js relies on the table's ids and classes. */
#include <math.h>
#include <string.h>

#include "report/cell.h"
#include "report/escape.h"
#include "report/gnuplot.h"
#include "report/grid.h"

enum { MOST_GRAPHS = 10 };

/* The build embeds page.css and page.js under these names. */
extern const unsigned char PAGE_CSS[], PAGE_JS[];

static const char *const TONE_CLASSES[] = {"plain", "good", "bad", "faint"};
static const char *const CELL_CLASSES[] = {
    [CELL_NAME] = "name", [CELL_FIGURE] = "figure", [CELL_CHANGE] = "change"};

static void append_element(GString *out, const char *tag, const char *css_class, const char *text) {
    g_string_append_printf(out, css_class ? "<%s class=\"%s\">" : "<%s>", tag, css_class);
    escape_html(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

static void append_section(GString *out, const Section *section) {
    g_string_append_printf(out,
                           "\n<details class=\"findings\"%s><summary class=\"%s\">%s (%u)</summary><div>",
                           section->tone == TONE_BAD ? " open" : "", TONE_CLASSES[section->tone],
                           section->title, section->cases);
    for (guint i = 0; i < section->findings->len; i++) {
        const Finding *finding = section->findings->pdata[i];
        append_element(out, "h3", NULL, finding->subject->str);
        if (*finding->detail)
            escape_html_block(out, finding->detail);
        if (finding->repeat)
            append_element(out, "code", "repeat", finding->repeat);
    }
    g_string_append(out, "</div></details>");
}

static void append_head(GString *out, const GridLine *head) {
    for (const Cell *cell = head->cells; cell->text; cell++) {
        if (cell->kind == CELL_SPARKLINE)
            continue;
        g_string_append_printf(out, "<th scope=\"col\" class=\"%s\">", CELL_CLASSES[cell->kind]);
        /* The name's heading may be empty elsewhere, but a button needs a label. */
        append_element(out, "button", NULL, cell->kind == CELL_NAME ? "row" : cell->text);
        g_string_append(out, "</th>");
    }
    g_string_append_printf(out, "<th scope=\"col\" class=\"samples\">%s</th>", head->picture);
    if (head->details)
        g_string_append_printf(out, "<th scope=\"col\" class=\"events\">%s</th>", head->details->text);
}

static void append_cell(GString *out, const GridLine *line, const Cell *cell) {
    g_string_append_printf(out, "<td class=\"%s\"", CELL_CLASSES[cell->kind]);
    g_string_append_printf(out, isfinite(cell->value) ? " data-value=\"%g\">" : ">", cell->value);
    if (cell->kind == CELL_CHANGE)
        append_element(out, "span", TONE_CLASSES[line->tone], cell->text);
    else
        escape_html(out, cell->text);
    if (cell->kind == CELL_CHANGE && line->note && *line->note)
        append_element(out, "small", NULL, line->note);
    if (cell->kind == CELL_NAME && line->subtitle)
        append_element(g_string_append(out, "<br>"), "small", NULL, line->subtitle);
    g_string_append(out, "</td>");
}

static void append_line(GString *out, const GridLine *line) {
    g_string_append(out, line->is_changed ? "<tr class=\"changed\">" : "<tr>");
    for (const Cell *cell = line->cells; cell->text; cell++)
        if (cell->kind != CELL_SPARKLINE)
            append_cell(out, line, cell);
    g_string_append_printf(out, "<td class=\"samples\">%s</td>", line->picture);
    if (line->details) {
        g_string_append(out, "<td class=\"events\">");
        for (const Detail *detail = line->details; detail->text; detail++)
            append_element(out, "div", TONE_CLASSES[detail->tone], detail->text);
        g_string_append(out, "</td>");
    }
    g_string_append(out, "</tr>\n");
}

static void append_grid(GString *out, const Document *document) {
    g_string_append_printf(out,
                           "\n<div class=\"filter\"><input id=\"filter\" type=\"search\" "
                           "placeholder=\"Filter rows\" aria-label=\"Filter rows\">"
                           "<label%s><input id=\"changed\" type=\"checkbox\"> Changed only</label>"
                           "<output id=\"count\"></output></div>\n<table id=\"rows\"><thead><tr>",
                           document->can_have_changes ? "" : " hidden");
    append_head(out, &document->head);
    g_string_append(out, "</tr></thead>\n<tbody>\n");
    for (guint i = 0; i < document->line_count; i++)
        append_line(out, &document->lines[i]);
    g_string_append(out, "</tbody></table>");
}

/* Graphs that show a change get room first. The order is kept. */
static GPtrArray *choose_graphs(const GPtrArray *graphs) {
    guint changed = 0;
    for (guint i = 0; i < graphs->len; i++)
        changed += ((const Graph *)graphs->pdata[i])->shows_change ? 1 : 0;
    guint room[] = {MOST_GRAPHS - MIN(changed, MOST_GRAPHS), MOST_GRAPHS};
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < graphs->len; i++) {
        guint *left = &room[((const Graph *)graphs->pdata[i])->shows_change ? 1 : 0];
        if (*left) {
            --*left;
            g_ptr_array_add(chosen, graphs->pdata[i]);
        }
    }
    return chosen;
}

/* As an image, an SVG can neither run a script nor clash with another's ids. */
static void append_image(GString *out, const Graph *graph, const char *svg) {
    g_autofree char *encoded = g_base64_encode((const guchar *)svg, strlen(svg));
    g_string_append_printf(out, "\n<figure><img width=\"%u\" height=\"%u\" alt=\"", graph->width,
                           graph->height);
    escape_html(out, graph->title);
    g_string_append_printf(out, "\" src=\"data:image/svg+xml;base64,%s\"></figure>", encoded);
}

/* A failure of gnuplot becomes a paragraph, since the rest of the page is still worth having. */
static void append_graphs(GString *out, const GPtrArray *graphs, const char *command) {
    if (!graphs->len)
        return;
    g_string_append(out, "\n<h2>Graphs</h2>");
    g_autoptr(GPtrArray) chosen = choose_graphs(graphs);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) documents = graphs_to_svg(chosen, &error);
    if (!documents) {
        append_element(out, "p", "bad", error->message);
        return;
    }
    for (guint i = 0; i < chosen->len && documents[i]; i++)
        append_image(out, chosen->pdata[i], documents[i]);
    guint more = graphs->len - chosen->len;
    if (more)
        g_string_append_printf(out, "\n<p class=\"faint\"><code>%s</code> draws %u more graph%s.</p>",
                               command, more, plural(more));
}

void write_html(GString *out, const Document *document) {
    g_string_append(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                         "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    append_element(out, "title", NULL, document->title);
    g_string_append_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n", (const char *)PAGE_CSS);
    append_element(out, "h1", NULL, document->title);
    append_element(out, "p", "summary", document->summary);
    for (guint i = 0; i < document->section_count; i++)
        if (document->sections[i].cases)
            append_section(out, &document->sections[i]);
    if (document->line_count)
        append_grid(out, document);
    for (char *const *note = document->footnotes; *note; note++)
        append_element(out, "p", "footnote", *note);
    append_graphs(out, document->graphs, document->plot_command);
    g_string_append_printf(out, "\n<script>\n%s</script>\n</body>\n</html>\n", (const char *)PAGE_JS);
}
