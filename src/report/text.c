/* Writes a document in aligned columns, for a terminal or a log. */
#include "report/escape.h"
#include "report/grid.h"

/* A column grows no wider than this, so that one long name pushes only its own figures aside. */
enum { WIDEST_COLUMN = 80 };

typedef struct {
    GString *out;
    gboolean colour;
    int widths[MOST_CELLS];
} Terminal;

static int width_of(const char *text) {
    g_autoptr(GString) shown = g_string_new(NULL);
    escape_terminal(shown, text);
    int width = 0;
    for (const char *at = shown->str; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        width += c < 0x80 ? 1 : !g_unichar_iszerowidth(c) + g_unichar_iswide(c);
    }
    return width;
}

static void append(const Terminal *terminal, const char *before, const char *text, Tone tone,
                   const char *after) {
    static const char *const CODES[] = {
        [TONE_GOOD] = "\033[1;32m", [TONE_BAD] = "\033[1;31m", [TONE_FAINT] = "\033[2m"};
    const char *code = terminal->colour ? CODES[tone] : NULL;
    g_string_append_printf(terminal->out, "%s%s", before, code ? code : "");
    escape_terminal(terminal->out, text);
    g_string_append_printf(terminal->out, "%s%s", code ? "\033[0m" : "", after);
}

static void append_cells(const Terminal *terminal, const GridLine *line) {
    GString *out = terminal->out;
    for (guint i = 0; line->cells[i].text; i++) {
        const Cell *cell = &line->cells[i];
        int padding = terminal->widths[i] - width_of(cell->text);
        g_autofree char *spaces = g_strnfill((gsize)MAX(padding, 0), ' ');
        g_string_append(out, i ? "  " : "");
        if (cell->kind == CELL_FIGURE)
            append(terminal, spaces, cell->text, TONE_PLAIN, "");
        else if (cell->kind == CELL_CHANGE)
            append(terminal, "", cell->text, line->tone, *cell->text ? " " : "");
        else
            append(terminal, "", cell->text, TONE_PLAIN, spaces);
    }
    if (line->note && *line->note)
        append(terminal, "(", line->note, TONE_PLAIN, ")");
    while (out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

static void widen_columns(Terminal *terminal, const GridLine *line) {
    for (guint i = 0; line->cells[i].text; i++) {
        int needed = width_of(line->cells[i].text);
        terminal->widths[i] = CLAMP(needed, terminal->widths[i], WIDEST_COLUMN);
    }
}

static void append_grid(Terminal *terminal, const Document *document) {
    widen_columns(terminal, &document->head);
    for (guint i = 0; i < document->line_count; i++)
        widen_columns(terminal, &document->lines[i]);
    for (guint i = 0; i < document->line_count; i++) {
        const GridLine *line = &document->lines[i];
        if (line->group || i == 0) {
            append(terminal, "\n", line->group ? line->group : "", TONE_PLAIN, line->group ? ":\n" : "");
            append_cells(terminal, &document->head);
        }
        append_cells(terminal, line);
        for (const Detail *detail = line->details; detail && detail->text; detail++)
            append(terminal, "    ", detail->text, detail->tone, "\n");
    }
}

static void append_section(const Terminal *terminal, const Section *section) {
    append(terminal, "\n", section->title, section->tone, ":\n");
    for (guint i = 0; i < section->findings->len; i++) {
        const Finding *finding = section->findings->pdata[i];
        append(terminal, "  ", finding->subject->str, TONE_PLAIN, "\n");
        if (*finding->detail)
            escape_terminal_block(terminal->out, finding->detail, "    ");
        if (finding->repeat)
            append(terminal, "    repeat: ", finding->repeat, TONE_PLAIN, "\n");
    }
}

void write_text(GString *out, const Document *document, gboolean colour) {
    Terminal terminal = {.out = out, .colour = colour};
    append(&terminal, "", document->summary, TONE_PLAIN, "\n");
    append_grid(&terminal, document);
    for (guint i = 0; i < document->section_count; i++)
        if (document->sections[i].cases)
            append_section(&terminal, &document->sections[i]);
    for (guint i = 0; document->footnotes[i]; i++)
        append(&terminal, i ? "" : "\n", document->footnotes[i], TONE_FAINT, "\n");
}
