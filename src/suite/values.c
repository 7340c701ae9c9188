#include "suite/values.h"

#include <string.h>

#include "suite/reading.h"

/* The names of the metatables, which messages also use. */
static const char *const KINDS[] = {
    "type",          "typed scalar",        "fill from iota()", "fill from random()",
    "bytes() value", "local_memory() value"};

const Value *value_at(lua_State *L, int index, ValueKind kind) {
    return luaL_testudata(L, index, KINDS[kind]);
}

static Value *push_value(lua_State *L, ValueKind kind, size_t extra) {
    Value *value = lua_newuserdatauv(L, sizeof *value + extra, 0);
    *value = (Value){0};
    luaL_setmetatable(L, KINDS[kind]);
    return value;
}

void value_push_type(lua_State *L, ElementType type) {
    lua_getglobal(L, ELEMENTS[type].name);
}

void value_refuse(lua_State *L, const char *what, ElementType type, Number number) {
    const ElementInfo *info = &ELEMENTS[type];
    const char *shown = script_keep(L, number.is_integer ? element_format(ELEMENT_INT64, &number.integer, 0)
                                                         : element_format(ELEMENT_FLOAT64, &number.real, 0));
    guint64 highest = G_MAXUINT64 >> (64 - 8 * info->size + (info->is_signed ? 1 : 0));
    script_fail(L,
                "%s is %s, but %s holds whole numbers from %" G_GINT64_FORMAT " to %" G_GUINT64_FORMAT
                "; round or wrap it as the kernel does, or use another type",
                what, shown, info->name, info->is_signed ? -(gint64)highest - 1 : 0, highest);
}

static ElementType own_type(lua_State *L) {
    return ((const Value *)luaL_checkudata(L, 1, KINDS[VALUE_TYPE]))->type;
}

static int type_field(lua_State *L) {
    static const char *const FIELDS[] = {"size", "name", "cl_name", "is_float", "is_signed", "epsilon", NULL};
    const ElementInfo *info = &ELEMENTS[own_type(L)];
    const char *key = luaL_tolstring(L, 2, NULL);
    if (g_str_equal(key, "size"))
        lua_pushinteger(L, (lua_Integer)info->size);
    else if (g_str_equal(key, "name"))
        lua_pushstring(L, info->name);
    else if (g_str_equal(key, "cl_name"))
        lua_pushstring(L, info->cl_name);
    else if (g_str_equal(key, "is_float"))
        lua_pushboolean(L, info->is_float);
    else if (g_str_equal(key, "is_signed"))
        lua_pushboolean(L, info->is_signed);
    else if (g_str_equal(key, "epsilon"))
        lua_pushnumber(L, info->epsilon);
    else
        script_fail(L, "%s has no field '%s'; %s", info->name, key, read_suggestion(L, FIELDS, key, NULL));
    return 1;
}

static int type_name(lua_State *L) {
    lua_pushstring(L, ELEMENTS[own_type(L)].name);
    return 1;
}

static int type_join(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    luaL_tolstring(L, 2, NULL);
    lua_concat(L, 2);
    return 1;
}

static int make_scalar(lua_State *L) {
    ElementType type = own_type(L);
    read_at_most(L, 2, "Type(number)");
    Number number = read_number(L, 2, "a typed scalar's value");
    guint64 element = 0;
    if (!element_store(type, &element, 0, number))
        value_refuse(L, "the scalar", type, number);
    Value *value = push_value(L, VALUE_SCALAR, 0);
    value->type = type;
    value->number = element_load(type, &element, 0);
    return 1;
}

static int make_iota(lua_State *L) {
    read_at_most(L, 0, "iota(); for another start or step, give a function of i");
    push_value(L, VALUE_IOTA, 0);
    return 1;
}

static int make_random(lua_State *L) {
    read_at_most(L, 2, "random(low, high)");
    Value *value = push_value(L, VALUE_RANDOM, 0);
    value->number = read_number(L, 1, "low in random(low, high)");
    value->high = read_number(L, 2, "high in random(low, high)");
    return 1;
}

static int make_bytes(lua_State *L) {
    read_at_most(L, 1, "bytes(string)");
    if (lua_type(L, 1) != LUA_TSTRING)
        read_refuse(L, 1, "the argument of bytes()", "a string, as string.pack() or read() gives");
    size_t size = lua_rawlen(L, 1);
    if (size == 0)
        script_fail(L, "the string given to bytes() is empty; give at least one byte");
    Value *value = push_value(L, VALUE_BYTES, size);
    value->size = size;
    memcpy(value->bytes, lua_tostring(L, 1), size);
    return 1;
}

static int make_local_memory(lua_State *L) {
    read_at_most(L, 1, "local_memory(bytes)");
    push_value(L, VALUE_LOCAL, 0)->size =
        (size_t)read_integer(L, 1, "the size of local_memory()", 1, G_MAXINT64);
    return 1;
}

void values_open(lua_State *L) {
    static const luaL_Reg TYPE_METHODS[] = {{"__index", type_field},
                                            {"__tostring", type_name},
                                            {"__concat", type_join},
                                            {"__call", make_scalar},
                                            {NULL, NULL}};
    for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++) {
        luaL_newmetatable(L, KINDS[kind]);
        if (kind == VALUE_TYPE)
            luaL_setfuncs(L, TYPE_METHODS, 0);
        lua_pushboolean(L, FALSE);
        lua_setfield(L, -2, "__metatable");
        lua_pop(L, 1);
    }
    for (ElementType type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        push_value(L, VALUE_TYPE, 0)->type = type;
        lua_setglobal(L, ELEMENTS[type].name);
    }
    lua_register(L, "iota", make_iota);
    lua_register(L, "random", make_random);
    lua_register(L, "bytes", make_bytes);
    lua_register(L, "local_memory", make_local_memory);
}
