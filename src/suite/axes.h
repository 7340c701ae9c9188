/* The `axes` of a declaration: a name and a table of values for each of their combinations, which are
 * numbered from 0 with the last axis running fastest. */
#pragma once

#include "suite/script.h"

/* Checks the axes (or nil) at `index`, pushes a copy for the calls below, and returns how many combinations
 * there are. */
size_t axes_read(lua_State *L, int index, Overrides *overrides);
/* Pushes `name` and the combination's values, joined by "/". */
void axes_push_name(lua_State *L, int axes, const char *name, size_t combination);
/* Pushes the table from each axis's name to its value. */
void axes_push_values(lua_State *L, int axes, size_t combination);
