/* Spells names and texts as Lua wants them. */
#pragma once

#include <glib.h>

void add_lua_string(GString *lua, const char *text);
/* Each line of the text becomes a comment. */
void add_lua_comment(GString *lua, const char *text);
/* Adds the key of a table and its equals sign. */
void add_lua_key(GString *lua, const char *key);
/* Returns a name that a suite's variable can have, for a name or a type of OpenCL C. The caller frees it. */
char *lua_variable_for(const char *name);
