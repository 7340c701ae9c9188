#include "report/markdown.h"

#include "report/caption.h"
#include "report/escape.h"
#include "report/writers.h"

static void append(GString *out, const char *before, const char *text, const char *after) {
    escape_markdown(g_string_append(out, before), text);
    g_string_append(out, after);
}

static void append_line(GString *out, const GridLine *line) {
    gboolean stands_out = line->tone == TONE_BAD || line->tone == TONE_GOOD;
    g_string_append_c(out, '|');
    for (const Cell *cell = line->cells; cell->text; cell++) {
        gboolean is_bold = cell->kind == CELL_CHANGE && stands_out;
        if (*cell->text)
            append(out, is_bold ? " **" : " ", cell->text, is_bold ? "**" : "");
        if (cell->kind == CELL_CHANGE && line->note && *line->note)
            append(out, " (", line->note, ")");
        g_string_append(out, " |");
    }
    for (guint i = 0; line->details && line->details[i].text; i++)
        append(out, i ? "<br>" : " ", line->details[i].text, "");
    g_string_append(out, line->details ? " |\n" : "\n");
}

static void append_head(GString *out, GridLine head) {
    append_line(g_string_append_c(out, '\n'), &head);
    for (const Cell *cell = head.cells; cell->text; cell++)
        g_string_append(out, cell->kind == CELL_FIGURE ? "| --: " : "| :-- ");
    g_string_append(out, head.details ? "| :-- |\n" : "|\n");
}

static void append_footnotes(GString *out, char *const *footnotes) {
    for (guint i = 0; footnotes[i]; i++)
        append(out, i ? "- " : "\n- ", footnotes[i], "\n");
}

void markdown_finding(GString *out, const Finding *finding) {
    append(out, "\n#### ", finding->subject->str, "\n");
    if (*finding->detail)
        escape_markdown_block(g_string_append_c(out, '\n'), finding->detail);
    if (finding->repeat)
        escape_markdown_block(g_string_append(out, "\nTo repeat it:\n\n"), finding->repeat);
}

void write_markdown(GString *out, const Document *document) {
    append(out, "", document->summary, "\n");
    for (guint i = 0; i < document->line_count; i++) {
        const GridLine *line = &document->lines[i];
        if (line->group)
            append(out, "\n### ", line->group, "\n");
        if (line->group || i == 0)
            append_head(out, document->head);
        append_line(out, line);
    }
    for (guint kind = 0; kind < document->section_count; kind++) {
        const Section *section = &document->sections[kind];
        if (section->cases)
            append(out, "\n### ", section->title, "\n");
        for (guint i = 0; i < section->findings->len; i++)
            markdown_finding(out, section->findings->pdata[i]);
    }
    append_footnotes(out, document->footnotes);
}

void markdown_summary(GString *out, const Table *table) {
    g_autofree char *summary = caption_counts(table);
    append(out, "", summary, "\n");
}

void markdown_table_head(GString *out, const Table *table) {
    append_head(out, table_grid_head(table));
}

void markdown_line(GString *out, const Table *table, const Line *line) {
    GridLine shown = table_grid_line(table, line);
    append_line(out, &shown);
}

void markdown_footnotes(GString *out, const Table *table) {
    g_auto(GStrv) footnotes = caption_footnotes(table);
    append_footnotes(out, footnotes);
}
