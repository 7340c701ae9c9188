/* Lays out a run's table as a document. */
#include <math.h>

#include "report/caption.h"
#include "report/distribution.h"
#include "report/escape.h"
#include "report/plot.h"
#include "report/writers.h"

G_STATIC_ASSERT(MOST_FIGURES + 2 <= MOST_CELLS);

GridLine table_grid_head(const Table *table) {
    GridLine head = {.cells = {{CELL_NAME, "", NAN}}};
    for (guint i = 0; i < table->figure_count; i++)
        head.cells[1 + i] = (Cell){CELL_FIGURE, table->headings[i], NAN};
    head.cells[1 + table->figure_count] = (Cell){CELL_CHANGE, table->change_heading, NAN};
    return head;
}

GridLine table_grid_line(const Table *table, const Line *line) {
    GridLine shown = {
        {{CELL_NAME, line->row->name, NAN}}, line->tone, line->note, .is_changed = line_is_changed(line)};
    for (guint i = 0; i < table->figure_count; i++)
        shown.cells[1 + i] = (Cell){CELL_FIGURE, line->figures[i], line->values[i]};
    if (table->change_heading)
        shown.cells[1 + table->figure_count] = (Cell){CELL_CHANGE, line->change, line_rank(line)};
    return shown;
}

void write_table(GString *out, const Table *table, const ReportStyle *style) {
    gboolean is_html = style->format == FORMAT_HTML;
    g_autofree GridLine *lines = g_new(GridLine, table->lines->len);
    g_auto(GStrv) pictures = g_new0(char *, table->lines->len + 1);
    for (guint i = 0; i < table->lines->len; i++) {
        lines[i] = table_grid_line(table, table->lines->pdata[i]);
        lines[i].picture = pictures[i] = is_html ? distribution_html(table, table->lines->pdata[i]) : NULL;
    }
    g_autoptr(GString) legend = g_string_new(NULL);
    for (Side side = table_first_side(table); side < SIDE_COUNT; side++) {
        g_string_append_printf(legend, "<span class=\"%s\">", SIDE_NAMES[side]);
        escape_html(legend, table->labels[side]);
        g_string_append(legend, "</span>");
    }
    gboolean has_base = run_has_base(table->run);
    g_autofree char *title =
        g_strdup_printf("Benchmark Results: %s%s%s", table->labels[SIDE_HEAD], has_base ? " against " : "",
                        has_base ? table->labels[SIDE_BASE] : "");
    g_autofree char *summary = caption_summary(table);
    g_auto(GStrv) footnotes = caption_footnotes(table);
    g_autoptr(GPtrArray) graphs = is_html ? plot_table(table) : NULL;
    Document document = {.summary = summary,
                         .head = table_grid_head(table),
                         .lines = lines,
                         .line_count = table->lines->len,
                         .sections = table->findings->sections,
                         .section_count = SECTION_COUNT,
                         .footnotes = footnotes,
                         .title = title,
                         .can_have_changes = has_base,
                         .graphs = graphs,
                         .plot_command = "clgauge plot"};
    document.head.picture = legend->str;
    write_document(out, &document, style);
}
