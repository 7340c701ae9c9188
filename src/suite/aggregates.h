/* Converts between elements of any layout and their values in Lua: numbers, lists, and tables by field name.
 */
#pragma once

#include "model/layout.h"
#include "suite/script.h"

typedef struct Unpacking Unpacking;

/* A walk through the Lua value of one element. */
struct Unpacking {
    const Layout *layout;
    /* Gets each part that is no table, on top of the stack. It stands for `count` numbers of the element,
     * from number `first`. */
    void (*take)(lua_State *L, const Unpacking *unpacking, size_t first, size_t count);
    /* Says what the value is, for a message: "element 3 of the fill of 'x'". */
    const char *(*title)(lua_State *L, const Unpacking *unpacking);
    void *element;     /* where unpack_into_element() stores the numbers */
    const void *owner; /* for the two functions */
    size_t index;      /* the same */
};

/* Walks the value on top of the stack. A wrong length or an unknown field raises an error. */
void unpack(lua_State *L, const Unpacking *unpacking);
/* A `take` that stores a number, or a typed value, in the element. */
void unpack_into_element(lua_State *L, const Unpacking *unpacking, size_t first, size_t count);
/* Names a part of the value, as a kept string. */
const char *unpack_title(lua_State *L, const Unpacking *unpacking, size_t first, size_t count);

/* Pushes the value of an element. */
void aggregate_push(lua_State *L, const Layout *layout, const void *element);
