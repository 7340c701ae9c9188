/* A buffer as Lua sees it: its fields, and its initial or final elements from index 0. Views belong to Lua,
 * and may outlive their plan. */
#pragma once

#include "suite/draft.h"

typedef struct View View;

/* Pushes a view of the buffer's initial contents or, where `result` is given, of that. */
View *view_push(lua_State *L, const Draft *draft, const Buffer *buffer, const void *result);
/* Pushes a view of some of the initial contents, whose indices start at 0 too. */
void view_push_slice(lua_State *L, const Draft *draft, const Buffer *buffer, Slice slice);
/* Makes any later use of a result's view an error. */
void view_close(View *view);
/* Returns the buffer at `index`, or NULL for any other value. A slice or another case's buffer raises an
 * error. */
Buffer *view_buffer(lua_State *L, int index);
/* The same for an argument of a launch, which may be a slice. */
gboolean view_argument(lua_State *L, int index, Argument *argument);
