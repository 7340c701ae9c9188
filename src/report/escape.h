/* Appends users' text so that it stays text in each language. Any bytes are accepted. Control characters and
 * those that reorder text are spelled out, as \n or \x1b, so a name is always one line. */
#pragma once

#include <glib.h>

void escape_terminal(GString *out, const char *text);
/* Escapes for an element's content or a quoted attribute. */
void escape_html(GString *out, const char *text);
/* Escapes for a line or table cell of GitHub's Markdown, so that it mentions and links to nothing. */
void escape_markdown(GString *out, const char *text);
/* Appends a whole string literal, quotes included, for a terminal set to `noenhanced`. */
void escape_gnuplot(GString *out, const char *text);
/* Appends a whole field, which no spreadsheet takes for a formula. It keeps line breaks. */
void escape_csv(GString *out, const char *text);

/* These keep a log's line breaks and tabs, with each line after `indent` or in a preformatted block. */
void escape_terminal_block(GString *out, const char *text, const char *indent);
void escape_html_block(GString *out, const char *text);
void escape_markdown_block(GString *out, const char *text);
