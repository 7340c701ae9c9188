/* Turns a request for a program into the folder, options and defines that it is built with. */
#pragma once

#include "suite/programs.h"

typedef struct {
    char *folder; /* that of the first file among the parts, else the suite's */
    GString *options;
    GString *prelude;   /* defines that go ahead of the source */
    GPtrArray *folders; /* char *: the include path, starting with `folder` */
    GPtrArray *quoted;  /* char *: each -I folder that stands in quotes in `options` */
} Recipe;

Recipe recipe_for(const ProgramRequest *request);
void recipe_clear(Recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recipe, recipe_clear)

/* Returns the absolute path of a folder that the options name. The caller frees it. */
char *recipe_locate(const Recipe *recipe, const char *way);
