/* What the text of OpenCL C suggests. It is searched, not parsed: the checker has the last word. The caller
 * frees the text that is returned. */
#pragma once

#include <glib.h>

/* Whether the regular expression that the format makes is found. */
gboolean clue_found(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Its first group, or NULL. */
char *clue_capture(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether a word of an identifier is among the alternatives in `words`: "ptr" is one of row_ptr and rowPtr.
 */
gboolean clue_named(const char *identifier, const char *words);

/* The kernel's statements; the whole text where a macro makes the kernel. */
char *clue_body(const char *text, const char *kernel);
/* How many dimensions of the range the code asks about; 0 for none. */
guint clue_dimensions(const char *code);
/* The side of a work-group that a macro or a local array in `body` points to, or 0. */
size_t clue_group_side(const char *text, const char *body);
/* The declarations between the braces of a struct, or NULL. */
char *clue_fields(const char *text, const char *type_name);

/* After a name: an index in brackets, with any components or fields. */
#define CLUE_ELEMENT "\\s*(\\[(?:[^][]|(?-1))*\\])[.\\w]*\\s*"
