#include "report/escape.h"

#include <string.h>

typedef enum { ONE_LINE, MANY_LINES } Lines;

static gboolean is_layout_control(gunichar c) {
    return (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* A CI's runner obeys a line of its log that starts with "::" or holds "##[". */
static gboolean starts_workflow_command(const char *at, gboolean starts_line) {
    return (starts_line && strncmp(at, "::", 2) == 0) || strncmp(at, "##[", 3) == 0;
}

static void append_character(GString *out, gunichar c, Lines lines) {
    if ((c >= ' ' && c <= '~') || (lines == MANY_LINES && (c == '\n' || c == '\t')))
        g_string_append_c(out, (char)c);
    else if (c == '\n')
        g_string_append(out, "\\n");
    else if (g_unichar_iscntrl(c))
        g_string_append_printf(out, "\\x%02x", c);
    else if (is_layout_control(c))
        g_string_append_printf(out, "\\u%04x", c);
    else
        g_string_append_unichar(out, c);
}

static void append_printable(GString *out, const char *text, Lines lines) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gboolean starts_line = TRUE;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (starts_workflow_command(at, starts_line))
            g_string_append_printf(out, "\\x%02x", c);
        else if (lines == ONE_LINE || c != '\r' || at[1] != '\n')
            append_character(out, c, lines);
        starts_line = c == '\n' ? lines == MANY_LINES : starts_line && g_unichar_isspace(c);
    }
}

static char *printable(const char *text, Lines lines) {
    GString *out = g_string_new(NULL);
    append_printable(out, text, lines);
    return g_string_free(out, FALSE);
}

/* Appends `c`, as an HTML character reference if it is among `characters`. Markdown reads those too. */
static void append_referenced(GString *out, char c, const char *characters) {
    if (!strchr(characters, c))
        g_string_append_c(out, c);
    else if (c == '&')
        g_string_append(out, "&amp;");
    else if (c == '<')
        g_string_append(out, "&lt;");
    else if (c == '>')
        g_string_append(out, "&gt;");
    else
        g_string_append_printf(out, "&#%d;", c);
}

void escape_terminal(GString *out, const char *text) {
    append_printable(out, text, ONE_LINE);
}

void escape_terminal_block(GString *out, const char *text, const char *indent) {
    g_autofree char *clean = printable(text, MANY_LINES);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(clean), "\n", -1);
    g_autofree char *separator = g_strconcat("\n", indent, NULL);
    g_autofree char *block = g_strjoinv(separator, lines);
    g_string_append_printf(out, "%s%s\n", indent, block);
}

void escape_html(GString *out, const char *text) {
    g_autofree char *clean = printable(text, ONE_LINE);
    for (const char *at = clean; *at; at++)
        append_referenced(out, *at, "&<>\"'");
}

void escape_html_block(GString *out, const char *text) {
    g_autofree char *clean = printable(text, MANY_LINES);
    g_string_append(out, "<pre>");
    for (const char *at = g_strchomp(clean); *at; at++)
        append_referenced(out, *at, "&<>@`");
    g_string_append(out, "</pre>\n");
}

/* Escapes do not hide mentions, issue numbers, emoji or addresses, since GitHub undoes them first. */
static gboolean starts_github_reference(const char *at) {
    if (*at == ':') {
        size_t emoji = strspn(at + 1, G_CSET_a_2_z G_CSET_DIGITS "_+-");
        return at[1] == '/' || (emoji && at[1 + emoji] == ':');
    }
    return *at == '@' || (*at == '#' && g_ascii_isdigit(at[1])) || g_ascii_strncasecmp(at, "ww.", 3) == 0;
}

void escape_markdown(GString *out, const char *text) {
    g_autofree char *clean = printable(text, ONE_LINE);
    for (const char *at = clean; *at; at++) {
        gboolean is_in_word = at > clean && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (strchr("\\`*[]|~$", *at) || (*at == '_' && !is_in_word))
            g_string_append_c(out, '\\');
        append_referenced(out, *at, "&<>");
        if (starts_github_reference(at))
            g_string_append(out, "&#8203;"); /* a zero-width space breaks the reference */
    }
}

void escape_markdown_block(GString *out, const char *text) {
    /* A fence reads better unrendered, but nothing can be escaped inside it. */
    if (strpbrk(text, "`<@")) {
        escape_html_block(out, text);
        return;
    }
    g_string_append(out, "```\n");
    escape_terminal_block(out, text, "");
    g_string_append(out, "```\n");
}

void escape_gnuplot(GString *out, const char *text) {
    g_autofree char *clean = printable(text, ONE_LINE);
    g_string_append_c(out, '"');
    for (const char *at = clean; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        if (*at == '`')
            g_string_append(out, "\\140"); /* a bare one starts a shell command */
        else
            g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

void escape_csv(GString *out, const char *text) {
    g_autoptr(GString) field = g_string_new(NULL);
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r\n", first))
        g_string_append_c(field, '\'');
    append_printable(field, text, MANY_LINES);
    const char *quote = strpbrk(field->str, ",;\"\n\t") ? "\"" : "";
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(out, "%s%s%s", quote, field->str, quote);
}
