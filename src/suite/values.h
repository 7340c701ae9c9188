/* The small values of the suite language: types, typed scalars, iota(), random(), bytes(), local_memory(). */
#pragma once

#include "suite/script.h"

typedef enum { VALUE_TYPE, VALUE_SCALAR, VALUE_IOTA, VALUE_RANDOM, VALUE_BYTES, VALUE_LOCAL } ValueKind;

typedef struct {
    ElementType type; /* TYPE, SCALAR */
    Number number;    /* SCALAR; the low end of RANDOM */
    Number high;      /* RANDOM */
    size_t size;      /* BYTES, LOCAL */
    char bytes[];     /* BYTES */
} Value;

void values_open(lua_State *L);
/* Returns the value at `index`, which belongs to Lua, or NULL if it is not of that kind. */
const Value *value_at(lua_State *L, int index, ValueKind kind);
void value_push_type(lua_State *L, ElementType type);
/* Raises the error for a number that an integer type cannot hold. */
G_NORETURN void value_refuse(lua_State *L, const char *what, ElementType type, Number number);
