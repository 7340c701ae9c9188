/* A suite's Lua state: its limits, and the way from a Lua error to a GError.
 *
 * Any Lua call may longjmp, so code that runs under script_run() holds no C memory in its own variables: it
 * hands each block to its final owner first, or to script_keep(). */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "suite/files.h"

typedef struct Draft Draft;

/* A context says which file, case or callback Lua is running for. */
typedef struct {
    const char *location;  /* blamed where no line of the suite is running */
    const SuiteFile *file; /* what paths are relative to */
    Draft *draft;          /* the case; NULL at a file's top level */
    const char *case_name;
    gboolean is_lazy;    /* in a fill, expect or verify function */
    int seconds;         /* the time limit */
    guint64 seed, drawn; /* of math.random */
} Context;

typedef struct {
    lua_State *L;
    Context context;
    gboolean passed_limit; /* whether the last script_run() failed for time or memory */
    /* Private: */
    guint depth;
    size_t memory;
    void *reserve; /* freed to report an error, since that may be a lack of memory */
    GPtrArray *kept;
    GPtrArray *chunks; /* char *: the name of each loaded file */
    char *missing;     /* the last message about a missing file */
} Script;

Script *script_new(void);
void script_free(Script *script);

static inline Script *script_of(lua_State *L) {
    return *(Script **)lua_getextraspace(L);
}

/* Calls `body` on an empty stack, within the limits. It may be nested. */
typedef void (*ScriptBody)(lua_State *L, void *data);
gboolean script_run(Script *script, Context context, ScriptBody body, void *data, GError **error);

/* The rest may only be called under script_run(). */

/* Pushes the function of a file's text. Bytecode is refused. */
void script_load(lua_State *L, const char *text, size_t size, const char *name);
/* Takes a block from g_malloc(), which then lasts until the innermost script_run() returns. */
void *script_keep(lua_State *L, void *block);
/* Formats a kept string. */
const char *script_format(lua_State *L, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns the file:line that is running, as a kept string. */
const char *script_location(lua_State *L);
/* Raises an error at the line that is running. */
G_NORETURN void script_fail(lua_State *L, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Frees an error and raises its message, at `location` if given. A missing file keeps its code. */
G_NORETURN void script_raise(lua_State *L, const char *location, GError *error);
