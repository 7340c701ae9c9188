/* Finds hints in OpenCL C text. Searching is enough, without parsing, since the checker tests every guess.
 * The caller frees the text that is returned. */
#pragma once

#include <glib.h>

/* Returns the first group that matches the regular expression that the format makes, or NULL. */
char *clue_capture(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Whether there is such a match. clue_release() frees a capture, and says whether there was one. */
#define clue_found(text, ...) clue_release(clue_capture((text), __VA_ARGS__))
gboolean clue_release(char *capture);
/* Whether a word of the identifier matches `words`; "ptr" matches both row_ptr and rowPtr. */
gboolean clue_named(const char *identifier, const char *words);

/* Returns the kernel's statements, or the whole text if a macro makes the kernel. */
char *clue_body(const char *text, const char *kernel);
/* Returns how many dimensions of the range the code asks about, which may be 0. */
guint clue_dimensions(const char *code);
/* Returns the side of a work-group that a macro or a local array in `body` suggests, or 0. */
size_t clue_group_side(const char *text, const char *body);
/* Returns the declarations between the braces of a struct, or NULL. */
char *clue_fields(const char *text, const char *type_name);

/* Returns what a macro with no parameters stands for, or NULL. */
char *clue_definition(const char *text, const char *macro);

/* This pattern matches what follows an array's name: an index in brackets, and any fields. */
#define CLUE_ELEMENT "\\s*(\\[(?:[^][]|(?-1))*\\])[.\\w]*\\s*"
