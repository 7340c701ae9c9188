/* The table in aligned columns, for a terminal or a log. */
#include "report/caption.h"
#include "report/escape.h"
#include "report/terminal.h"
#include "report/writers.h"

typedef struct {
    GString *out;
    const Table *table;
    gboolean colour;
    guint widths[1 + MOST_FIGURES];
} Page;

static void append_toned(Page *page, const char *text, Tone tone) {
    terminal_append(page->out, text, page->colour ? tone : TONE_PLAIN);
}

static void append_cells(Page *page, const char *name, char *const *figures) {
    escape_terminal(page->out, name);
    terminal_pad(page->out, name, page->widths[0]);
    for (guint i = 0; i < page->table->figure_count; i++) {
        g_string_append(page->out, "  ");
        terminal_pad(page->out, figures[i], page->widths[i + 1]);
        escape_terminal(page->out, figures[i]);
    }
    g_string_append(page->out, "  ");
}

static void append_line(Page *page, const Line *line) {
    append_cells(page, line->row->name, line->figures);
    append_toned(page, line->change, line->tone);
    if (*line->note) {
        g_string_append(page->out, *line->change ? " (" : "(");
        escape_terminal(page->out, line->note);
        g_string_append_c(page->out, ')');
    }
    terminal_end_line(page->out);
}

static void append_table(Page *page) {
    const Table *table = page->table;
    for (guint column = 0; column < table->figure_count; column++)
        terminal_widen(&page->widths[column + 1], table->headings[column]);
    for (guint i = 0; i < table->lines->len; i++) {
        const Line *line = table->lines->pdata[i];
        terminal_widen(&page->widths[0], line->row->name);
        for (guint column = 0; column < table->figure_count; column++)
            terminal_widen(&page->widths[column + 1], line->figures[column]);
    }
    g_string_append_c(page->out, '\n');
    append_cells(page, "", table->headings);
    g_string_append(page->out, table->change_heading ? table->change_heading : "");
    terminal_end_line(page->out);
    for (guint i = 0; i < table->lines->len; i++)
        append_line(page, table->lines->pdata[i]);
}

static void append_section(Page *page, const Section *section) {
    g_string_append_c(page->out, '\n');
    append_toned(page, section->title, section->tone);
    g_string_append(page->out, ":\n");
    for (guint i = 0; i < section->findings->len; i++) {
        const Finding *finding = section->findings->pdata[i];
        g_string_append(page->out, "  ");
        escape_terminal(page->out, finding->subject->str);
        terminal_end_line(page->out);
        if (*finding->detail)
            escape_terminal_block(page->out, finding->detail, "    ");
        if (finding->repeat) {
            g_string_append(page->out, "    repeat: ");
            escape_terminal(page->out, finding->repeat);
            terminal_end_line(page->out);
        }
    }
}

void write_text(GString *out, const Table *table, gboolean colour) {
    Page page = {.out = out, .table = table, .colour = colour};
    g_autofree char *summary = caption_summary(table);
    escape_terminal(out, summary);
    terminal_end_line(out);
    if (table->lines->len)
        append_table(&page);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        if (table->findings->sections[kind].cases)
            append_section(&page, &table->findings->sections[kind]);
    g_auto(GStrv) footnotes = caption_footnotes(table);
    terminal_footnotes(out, footnotes, colour);
}
