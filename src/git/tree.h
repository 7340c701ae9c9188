/* Turns the name of a side into a directory to read, leaving the user's checkout, index and stash alone. */
#pragma once

#include <glib.h>

#include "support/scratch.h"

typedef struct {
    char *root;   /* absolute */
    char *label;  /* the branch or tag as named, a short hash, "working tree", or the directory as named */
    char *commit; /* the full hash; NULL outside git, and before the first commit */
    gboolean dirty;
    Scratch *scratch; /* holds a revision's files; NULL for a directory of the user's */
    GHashTable *
        builds; /* from each shell line that has run in it to its complaint, which is empty if it went well */
} Tree;

/* Opens the working tree around the current directory, or outside git that directory itself. */
Tree *tree_open_working(GError **error);
/* Returns that tree's root without running git. The caller frees it. */
char *tree_working_root(GError **error);

/* Opens a directory if `name` starts with . or /, and otherwise a revision with its submodules. */
Tree *tree_open(const char *name, GError **error);

/* Opens the merge base of the working tree's HEAD with the default branch. */
Tree *tree_open_merge_base(GError **error);

void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)
