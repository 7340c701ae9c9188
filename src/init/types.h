/* Writes the types of parameters as a suite does. Structs are read from the text, and the checker then holds
 * them to the compiler's layout. */
#pragma once

#include "model/element.h"
#include "support/json.h"

typedef struct Type Type;

typedef struct {
    char *name;
    const Type *type;
    char *length; /* Lua; NULL where it is no array */
} TypeField;

struct Type {
    char *lua;           /* Float32, Vector(Float32, 4), or the name of a struct's variable */
    ElementType element; /* of a scalar or vector; UInt8 for a struct */
    size_t lanes;
    GArray *fields; /* TypeField; NULL unless it is a struct */
};

/* The types of one file, which belong to the collection. */
typedef struct {
    const char *text; /* borrowed */
    GPtrArray *all;   /* Type: each struct comes after those that it contains */
} Types;

Types *types_new(const char *text);
void types_free(Types *types);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Types, types_free)

const Type *types_vector(Types *types, ElementType element, size_t lanes);
/* Returns NULL where the text does not tell, as for a union, or a struct that holds a pointer. */
const Type *types_find(Types *types, const char *name);
