/* Finds the functions, types and constants at the top level of OpenCL C text, without a preprocessor. All
 * that one call of a macro makes counts as one, which is named by that call. */
#pragma once

#include <glib.h>

typedef struct {
    char *name;
    size_t start, end; /* offsets in the text */
    guint first_line, last_line;
    gboolean
        is_kernel; /* it defines a function, and has a word such as `kernel` or `KERNEL_FQ` before that */
} Declaration;

/* Returns an array of Declaration, in the order of the text. The caller owns it. */
GArray *declarations_find(const char *text);

/* Returns a copy of the text without the declarations of those names, a list that may be NULL. Directives
 * stay, and so do the numbers of all lines. The caller frees it. */
char *declarations_remove(const char *text, const char *const *names);
