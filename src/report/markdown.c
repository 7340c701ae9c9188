#include "report/markdown.h"

#include "report/caption.h"
#include "report/escape.h"
#include "report/writers.h"

void markdown_summary(GString *out, const Table *table) {
    g_autofree char *summary = caption_summary(table);
    escape_markdown(out, summary);
    g_string_append_c(out, '\n');
}

static void append_cell(GString *out, const char *text) {
    g_string_append_c(out, ' ');
    escape_markdown(out, text);
    g_string_append(out, *text ? " |" : "|");
}

void markdown_table_head(GString *out, const Table *table) {
    g_string_append(out, "\n| |");
    for (guint i = 0; i < table->figure_count; i++)
        append_cell(out, table->headings[i]);
    if (table->change_heading)
        append_cell(out, table->change_heading);
    g_string_append(out, "\n| :-- |");
    for (guint i = 0; i < table->figure_count; i++)
        g_string_append(out, " --: |");
    g_string_append(out, table->change_heading ? " :-- |\n" : "\n");
}

static void append_change(GString *out, const Line *line) {
    const char *emphasis = line->tone == TONE_BAD || line->tone == TONE_GOOD ? "**" : "";
    if (*line->change)
        g_string_append_printf(out, " %s%s%s", emphasis, line->change, emphasis);
    if (*line->note) {
        g_string_append(out, " (");
        escape_markdown(out, line->note);
        g_string_append_c(out, ')');
    }
    g_string_append(out, " |");
}

void markdown_line(GString *out, const Table *table, const Line *line) {
    g_string_append_c(out, '|');
    append_cell(out, line->row->name);
    for (guint i = 0; i < table->figure_count; i++)
        append_cell(out, line->figures[i]);
    if (table->change_heading)
        append_change(out, line);
    g_string_append_c(out, '\n');
}

void markdown_finding(GString *out, const Finding *finding) {
    g_string_append(out, "\n#### ");
    escape_markdown(out, finding->subject->str);
    g_string_append_c(out, '\n');
    if (*finding->detail) {
        g_string_append_c(out, '\n');
        escape_markdown_block(out, finding->detail);
    }
    if (finding->repeat) {
        g_string_append(out, "\nTo repeat it:\n\n");
        escape_markdown_block(out, finding->repeat);
    }
}

void markdown_footnotes(GString *out, const Table *table) {
    g_auto(GStrv) footnotes = caption_footnotes(table);
    if (*footnotes)
        g_string_append_c(out, '\n');
    for (char **note = footnotes; *note; note++) {
        g_string_append(out, "- ");
        escape_markdown(out, *note);
        g_string_append_c(out, '\n');
    }
}

void write_markdown(GString *out, const Table *table) {
    markdown_summary(out, table);
    if (table->lines->len)
        markdown_table_head(out, table);
    for (guint i = 0; i < table->lines->len; i++)
        markdown_line(out, table, table->lines->pdata[i]);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        const Section *section = &table->findings->sections[kind];
        if (section->cases)
            g_string_append_printf(out, "\n### %s\n", section->title);
        for (guint i = 0; i < section->findings->len; i++)
            markdown_finding(out, section->findings->pdata[i]);
    }
    markdown_footnotes(out, table);
}
