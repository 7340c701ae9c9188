/* The types of the suite language: scalars, Vector(), Struct{}, images and SVM(). */
#pragma once

#include "model/plan.h"
#include "suite/script.h"

typedef struct {
    const Layout *layout; /* of an element, or of an image's channel */
    Storage storage;
    Image image; /* without its sizes */
} SuiteType;

void types_open(lua_State *L);
/* Returns the type at `index`, which belongs to Lua, or NULL for any other value. */
const SuiteType *type_at(lua_State *L, int index);
/* Equal types are the same Lua value. */
void type_push(lua_State *L, SuiteType type);
/* Returns the type's name in OpenCL C. */
const char *type_cl_name(const SuiteType *type);
