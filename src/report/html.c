/* One self-contained page: the summary, the faults, the table with its distributions, and the graphs. */
#include <math.h>

#include "report/caption.h"
#include "report/distribution.h"
#include "report/escape.h"
#include "report/page.h"
#include "report/plot.h"
#include "report/writers.h"

static void append_section(GString *out, const Section *section) {
    g_string_append_printf(out, "\n<details class=\"findings\"%s><summary class=\"%s\">%s (%u)</summary>",
                           section->tone == TONE_BAD ? " open" : "", PAGE_TONES[section->tone],
                           section->title, section->cases);
    g_string_append(out, "<div>");
    for (guint i = 0; i < section->findings->len; i++) {
        const Finding *finding = section->findings->pdata[i];
        page_element(out, "h3", NULL, finding->subject->str);
        if (*finding->detail)
            escape_html_block(out, finding->detail);
        if (finding->repeat)
            page_element(out, "code", "repeat", finding->repeat);
    }
    g_string_append(out, "</div></details>");
}

static void append_table_head(GString *out, const Table *table) {
    g_string_append(out, "<thead><tr>");
    page_heading(out, "name", "row");
    for (guint i = 0; i < table->figure_count; i++)
        page_heading(out, "figure", table->headings[i]);
    if (table->change_heading)
        page_heading(out, "change", table->change_heading);
    g_string_append(out, "<th scope=\"col\" class=\"samples\">");
    for (Side side = table_first_side(table); side < SIDE_COUNT; side++)
        page_element(out, "span", SIDE_NAMES[side], table->labels[side]);
    g_string_append(out, "</th></tr></thead>\n");
}

static void append_line(GString *out, const Table *table, const Line *line) {
    g_string_append(out, line_is_changed(line) ? "<tr class=\"changed\">" : "<tr>");
    page_element(out, "td", "name", line->row->name);
    for (guint i = 0; i < table->figure_count; i++) {
        page_open_cell(out, "figure", line->values[i]);
        g_string_append(out, line->figures[i]);
        g_string_append(out, "</td>");
    }
    if (table->change_heading) {
        page_open_cell(out, "change", line_rank(line));
        page_element(out, "span", PAGE_TONES[line->tone], line->change);
        if (*line->note)
            page_element(out, "small", NULL, line->note);
        g_string_append(out, "</td>");
    }
    page_open_cell(out, "samples", NAN);
    distribution_append(out, table, line);
    g_string_append(out, "</td></tr>\n");
}

static void append_table(GString *out, const Table *table) {
    page_filter(out, run_has_base(table->run));
    g_string_append(out, "<table id=\"rows\">");
    append_table_head(out, table);
    g_string_append(out, "<tbody>\n");
    for (guint i = 0; i < table->lines->len; i++)
        append_line(out, table, table->lines->pdata[i]);
    g_string_append(out, "</tbody></table>");
}

void write_html(GString *out, const Table *table) {
    g_autofree char *title = run_has_base(table->run)
                                 ? g_strdup_printf("Benchmark Results: %s against %s",
                                                   table->labels[SIDE_HEAD], table->labels[SIDE_BASE])
                                 : g_strdup_printf("Benchmark Results: %s", table->labels[SIDE_HEAD]);
    page_begin(out, title);
    g_autofree char *summary = caption_summary(table);
    page_element(out, "p", "summary", summary);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        if (table->findings->sections[kind].cases)
            append_section(out, &table->findings->sections[kind]);
    if (table->lines->len)
        append_table(out, table);
    g_auto(GStrv) footnotes = caption_footnotes(table);
    page_footnotes(out, footnotes);
    g_autoptr(GPtrArray) graphs = plot_table(table);
    page_graphs(out, graphs, "clgauge plot");
    page_end(out);
}
