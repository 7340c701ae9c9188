#include "report/terminal.h"

#include "report/escape.h"

/* One long name pushes only its own figures aside. */
enum { WIDEST_COLUMN = 80 };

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

void terminal_widen(guint *width, const char *text) {
    guint needed = width_of(text);
    *width = CLAMP(needed, *width, WIDEST_COLUMN);
}

void terminal_pad(GString *out, const char *text, guint width) {
    for (guint used = width_of(text); used < width; used++)
        g_string_append_c(out, ' ');
}

void terminal_append(GString *out, const char *text, Tone tone) {
    static const char *const CODES[] = {[TONE_GOOD] = "1;32", [TONE_BAD] = "1;31", [TONE_FAINT] = "2"};
    if (CODES[tone])
        g_string_append_printf(out, "\033[%sm", CODES[tone]);
    escape_terminal(out, text);
    if (CODES[tone])
        g_string_append(out, "\033[0m");
}

void terminal_end_line(GString *out) {
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

void terminal_footnotes(GString *out, char *const *notes, gboolean colour) {
    if (*notes)
        g_string_append_c(out, '\n');
    for (; *notes; notes++) {
        terminal_append(out, *notes, colour ? TONE_FAINT : TONE_PLAIN);
        g_string_append_c(out, '\n');
    }
}
