/* Reads the values that a suite passes, and raises an error that says what was wanted where one is wrong.
 * `what` names the value in that message. Returned text is kept (see script_keep()) or belongs to Lua. */
#pragma once

#include "suite/script.h"

#define IDENTIFIER_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Describes a value in words: `nil`, `2.5`, `the string "x"`, `a buffer`. */
const char *read_description(lua_State *L, int index);
G_NORETURN void read_refuse(lua_State *L, int index, const char *what, const char *wanted);

Number read_number(lua_State *L, int index, const char *what);
/* Reads a finite number that is not negative. */
double read_amount(lua_State *L, int index, const char *what);
gint64 read_integer(lua_State *L, int index, const char *what, gint64 least, gint64 most);
gboolean read_flag(lua_State *L, int index, const char *what);
/* Reads a string with no zero byte. */
const char *read_text(lua_State *L, int index, const char *what);
/* Reads a short string that is not empty and has no control character, as valid UTF-8. */
const char *read_name(lua_State *L, int index, const char *what);
/* Returns the length of a table whose keys are exactly 1 to that length. */
size_t read_list(lua_State *L, int index, const char *what);
/* Reads a number or a list of up to three, each at least `least`. It pads them with ones, and returns how
 * many were given. */
guint read_sizes(lua_State *L, int index, const char *what, gint64 least, size_t sizes[3]);

/* Checks that a table has only the NULL-terminated `keys`. */
void read_table(lua_State *L, int index, const char *what, const char *const *keys);
/* Pushes a table's field, and says whether it is there. */
gboolean read_field(lua_State *L, int table, const char *key);
/* Returns a table's string keys, sorted and NULL-terminated. */
const char *const *read_keys(lua_State *L, int table);
/* Refuses more than `most` arguments; `usage` shows the call. */
void read_at_most(lua_State *L, int most, const char *usage);

/* Returns "did you mean 'x'?" if a name is near, or else `otherwise`. For NULL it lists the names. */
const char *read_suggestion(lua_State *L, const char *const *names, const char *typed, const char *otherwise);
