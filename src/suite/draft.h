/* A draft is a plan together with the Lua values that its callbacks need. Only this folder sees it. */
#pragma once

#include "model/plan.h"
#include "suite/script.h"

struct Draft {
    Plan plan; /* first, so that plan_free() finds the rest */
    Script *script;
    const SuiteFile *file;
    guint64 serial; /* never 0, and never that of another draft, even a freed one */
    GArray *references;
    GStringChunk *texts;
    GHashTable *seed_names; /* from a buffer's name to the one that seeds its random numbers; may be NULL */
    guint calls, writes;
    guint unfinished_calls; /* a call that raised an error has left the plan half changed */
    gboolean has_timed_launch;
};

/* Returns an empty draft, which the caller frees with plan_free(). */
Draft *draft_new(Script *script, const SuiteFile *file, const char *name, const char *location);
/* Defines a global function that describes the running case, and raises an error anywhere else. */
typedef int (*DraftCall)(lua_State *L, Draft *draft);
void draft_register(lua_State *L, const char *name, DraftCall call);
/* Keeps a Lua value as long as the plan lasts, and returns its key in the registry. */
int draft_hold(lua_State *L, Draft *draft, int index);
/* Returns a copy of the text, or of NULL, that lasts as long as the plan. */
static inline char *draft_copy(Draft *draft, const char *text) {
    return text ? g_string_chunk_insert(draft->texts, text) : NULL;
}
/* Adds a step at the running line. */
Step *draft_add_step(lua_State *L, Draft *draft);
/* Returns the case function's context. Callbacks use it with their own `seed` and `location`. */
Context draft_context(Draft *draft);
