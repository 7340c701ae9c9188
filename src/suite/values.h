/* The small values of the suite language: typed values, iota(), random(), bytes(), local_memory(), samplers
 * and null. */
#pragma once

#include "model/image.h"
#include "model/layout.h"
#include "suite/script.h"

typedef enum {
    VALUE_SCALAR,
    VALUE_AGGREGATE, /* of a vector or struct type */
    VALUE_IOTA,
    VALUE_RANDOM,
    VALUE_BYTES,
    VALUE_LOCAL,
    VALUE_SAMPLER,
    VALUE_NULL,
} ValueKind;

typedef struct {
    ElementType type;     /* SCALAR */
    Number number;        /* SCALAR; the low end of RANDOM */
    Number high;          /* RANDOM */
    Sampling sampling;    /* SAMPLER */
    const Layout *layout; /* AGGREGATE */
    size_t size;          /* AGGREGATE, BYTES, LOCAL */
    char bytes[];         /* AGGREGATE, BYTES */
} Value;

void values_open(lua_State *L);
/* Returns the value at `index`, which belongs to Lua, or NULL if it is not of that kind. */
const Value *value_at(lua_State *L, int index, ValueKind kind);
/* Pushes the typed value of the number, list or table at `index`. */
void value_push_typed(lua_State *L, int index, const Layout *layout);
/* Raises the error for a number that an integer type cannot hold. */
G_NORETURN void value_refuse(lua_State *L, const char *what, ElementType type, Number number);
