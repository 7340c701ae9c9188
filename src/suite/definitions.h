/* Splits a program's text into functions and macros, with the words of each. Every branch of an #if counts.
 */
#pragma once

#include <glib.h>

/* These stand among the words. */
#define ARRAY_WORD "[]" /* an array is declared */
#define PASTE_WORD "##"
#define BODY_WORD "{"

/* Each array holds words, which belong to the Definitions. */
typedef struct {
    GPtrArray *words;
    GPtrArray *head;  /* the words outside braces */
    GPtrArray *calls; /* the words before a parenthesis */
} Definition;

typedef struct {
    GHashTable *macros, *functions; /* name -> GPtrArray of Definition */
    GPtrArray *generated;           /* Definition: functions whose names a macro may make */
    Definition *whole;              /* all words of the text */
    Definition *options;
    gboolean is_understood; /* FALSE where braces do not pair up, as happens between the branches of an #if */
    GPtrArray *all;
    GStringChunk *vocabulary;
} Definitions;

/* `text` has no comments or line continuations. The caller owns the result. */
Definitions *definitions_read(const char *text, const char *options);
void definitions_free(Definitions *definitions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

/* The set of `words` and of all that the macros among them have in their heads. The caller owns it. */
GHashTable *definitions_expand_head(const Definitions *definitions, const GPtrArray *words);
/* Whether such a set has the keyword of a kernel. */
gboolean head_is_kernel(GHashTable *head);
