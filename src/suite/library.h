/* The part of Lua's own library that suites get: nothing that reaches outside, and nothing that differs from
 * one process to the next. */
#pragma once

#include "suite/script.h"

/* Fills the state's global table, which is the pattern for each file's own. */
void library_open(lua_State *L);
/* Pushes a new table of globals, in which reading an undefined name is an error. */
void library_push_globals(lua_State *L);
