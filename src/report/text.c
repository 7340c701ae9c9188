/* The table in aligned columns, for a terminal or a log. */
#include "report/caption.h"
#include "report/escape.h"
#include "report/writers.h"

/* One long name pushes only its own figures aside. */
enum { WIDEST_COLUMN = 80 };

typedef struct {
    GString *out;
    const Table *table;
    gboolean colour;
    guint widths[1 + MOST_FIGURES];
} Page;

static guint width_of(const char *text) {
    g_autoptr(GString) shown = g_string_new(NULL);
    escape_terminal(shown, text);
    guint width = 0;
    for (const char *at = shown->str; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        width += c < 0x80 ? 1 : (guint)(!g_unichar_iszerowidth(c) + g_unichar_iswide(c));
    }
    return width;
}

static void widen(Page *page, guint column, const char *text) {
    guint width = width_of(text);
    page->widths[column] = CLAMP(width, page->widths[column], WIDEST_COLUMN);
}

static void pad(Page *page, guint column, const char *text) {
    for (guint width = width_of(text); width < page->widths[column]; width++)
        g_string_append_c(page->out, ' ');
}

static void append_toned(Page *page, const char *text, Tone tone) {
    static const char *const CODES[] = {[TONE_GOOD] = "1;32", [TONE_BAD] = "1;31", [TONE_FAINT] = "2"};
    gboolean is_coloured = page->colour && CODES[tone];
    if (is_coloured)
        g_string_append_printf(page->out, "\033[%sm", CODES[tone]);
    escape_terminal(page->out, text);
    if (is_coloured)
        g_string_append(page->out, "\033[0m");
}

static void append_cells(Page *page, const char *name, char *const *figures) {
    escape_terminal(page->out, name);
    pad(page, 0, name);
    for (guint i = 0; i < page->table->figure_count; i++) {
        g_string_append(page->out, "  ");
        pad(page, i + 1, figures[i]);
        escape_terminal(page->out, figures[i]);
    }
    g_string_append(page->out, "  ");
}

static void end_line(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void append_line(Page *page, const Line *line) {
    append_cells(page, line->row->name, line->figures);
    append_toned(page, line->change, line->tone);
    if (*line->note) {
        g_string_append(page->out, *line->change ? " (" : "(");
        escape_terminal(page->out, line->note);
        g_string_append_c(page->out, ')');
    }
    end_line(page->out);
}

static void append_table(Page *page) {
    const Table *table = page->table;
    for (guint column = 0; column < table->figure_count; column++)
        widen(page, column + 1, table->headings[column]);
    for (guint i = 0; i < table->lines->len; i++) {
        const Line *line = table->lines->pdata[i];
        widen(page, 0, line->row->name);
        for (guint column = 0; column < table->figure_count; column++)
            widen(page, column + 1, line->figures[column]);
    }
    g_string_append_c(page->out, '\n');
    append_cells(page, "", table->headings);
    g_string_append(page->out, table->change_heading ? table->change_heading : "");
    end_line(page->out);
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
        end_line(page->out);
        if (*finding->detail)
            escape_terminal_block(page->out, finding->detail, "    ");
        if (finding->repeat) {
            g_string_append(page->out, "    repeat: ");
            escape_terminal(page->out, finding->repeat);
            end_line(page->out);
        }
    }
}

void write_text(GString *out, const Table *table, gboolean colour) {
    Page page = {.out = out, .table = table, .colour = colour};
    g_autofree char *summary = caption_summary(table);
    escape_terminal(out, summary);
    end_line(out);
    if (table->lines->len)
        append_table(&page);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        if (table->findings->sections[kind].cases)
            append_section(&page, &table->findings->sections[kind]);
    g_auto(GStrv) footnotes = caption_footnotes(table);
    if (*footnotes)
        g_string_append_c(out, '\n');
    for (char **note = footnotes; *note; note++) {
        append_toned(&page, *note, TONE_FAINT);
        g_string_append_c(out, '\n');
    }
}
