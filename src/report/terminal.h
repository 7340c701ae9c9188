/* Columns and colours of plain text. All text is raw, and is escaped here. */
#pragma once

#include "report/findings.h"

/* Makes a column wide enough for the text, within reason. */
void terminal_widen(guint *width, const char *text);
/* Appends the spaces that the text leaves free in a column. */
void terminal_pad(GString *out, const char *text, guint width);
/* In the tone's colour; TONE_PLAIN has none. */
void terminal_append(GString *out, const char *text, Tone tone);
/* Ends the line, without trailing spaces. */
void terminal_end_line(GString *out);
void terminal_footnotes(GString *out, char *const *notes, gboolean colour);
