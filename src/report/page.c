#include "report/page.h"

#include <math.h>
#include <string.h>

#include "report/cell.h"
#include "report/escape.h"

enum { MOST_GRAPHS = 10 };

const char *const PAGE_TONES[] = {"plain", "good", "bad", "faint"};

void page_element(GString *out, const char *tag, const char *css_class, const char *text) {
    if (css_class)
        g_string_append_printf(out, "<%s class=\"%s\">", tag, css_class);
    else
        g_string_append_printf(out, "<%s>", tag);
    escape_html(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

void page_heading(GString *out, const char *css_class, const char *text) {
    g_string_append_printf(out, "<th scope=\"col\" class=\"%s\">", css_class);
    page_element(out, "button", NULL, text);
    g_string_append(out, "</th>");
}

void page_open_cell(GString *out, const char *css_class, double value) {
    if (isfinite(value))
        g_string_append_printf(out, "<td class=\"%s\" data-value=\"%g\">", css_class, value);
    else
        g_string_append_printf(out, "<td class=\"%s\">", css_class);
}

void page_begin(GString *out, const char *title) {
    g_string_append(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                         "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    page_element(out, "title", NULL, title);
    g_string_append_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n", (const char *)PAGE_CSS);
    page_element(out, "h1", NULL, title);
}

void page_end(GString *out) {
    g_string_append_printf(out, "\n<script>\n%s</script>\n</body>\n</html>\n", (const char *)PAGE_JS);
}

void page_footnotes(GString *out, char *const *notes) {
    for (; *notes; notes++)
        page_element(out, "p", "footnote", *notes);
}

void page_filter(GString *out, gboolean has_changes) {
    g_string_append_printf(out,
                           "\n<div class=\"filter\"><input id=\"filter\" type=\"search\" "
                           "placeholder=\"Filter rows\" aria-label=\"Filter rows\">"
                           "<label%s><input id=\"changed\" type=\"checkbox\"> Changed only</label>"
                           "<output id=\"count\"></output></div>\n",
                           has_changes ? "" : " hidden");
}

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

void page_graphs(GString *out, const GPtrArray *graphs, const char *command) {
    if (!graphs->len)
        return;
    g_string_append(out, "\n<h2>Graphs</h2>");
    g_autoptr(GPtrArray) chosen = choose_graphs(graphs);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) documents = graphs_to_svg(chosen, &error);
    if (!documents) {
        page_element(out, "p", "bad", error->message);
        return;
    }
    for (guint i = 0; i < chosen->len && documents[i]; i++)
        append_image(out, chosen->pdata[i], documents[i]);
    guint more = graphs->len - chosen->len;
    if (more)
        g_string_append_printf(out, "\n<p class=\"faint\"><code>%s</code> draws %u more graph%s.</p>",
                               command, more, plural(more));
}
