#include "suite/values.h"

#include <string.h>

#include "suite/aggregates.h"
#include "suite/reading.h"
#include "support/names.h"

/* The names of the metatables, which messages also use. */
static const char *const KINDS[] = {
    "typed scalar",  "vector or struct value", "fill from iota()", "fill from random()",
    "bytes() value", "local_memory() value",   "sampler",          "null pointer"};

const Value *value_at(lua_State *L, int index, ValueKind kind) {
    return luaL_testudata(L, index, KINDS[kind]);
}

static Value *push_value(lua_State *L, ValueKind kind, size_t extra) {
    Value *value = lua_newuserdatauv(L, sizeof *value + extra, 0);
    *value = (Value){0};
    luaL_setmetatable(L, KINDS[kind]);
    return value;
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

static const char *title_of_typed(lua_State *L, const Unpacking *unpacking) {
    return script_format(L, "the %s", unpacking->layout->name);
}

void value_push_typed(lua_State *L, int index, const Layout *layout) {
    if (layout->kind != LAYOUT_SCALAR) {
        Value *value = push_value(L, VALUE_AGGREGATE, layout->size);
        value->layout = layout;
        value->size = layout->size;
        lua_pushvalue(L, index);
        unpack(L, &(Unpacking){layout, unpack_into_element, title_of_typed,
                               .element = memset(value->bytes, 0, layout->size)});
        lua_pop(L, 1);
        return;
    }
    Number number = read_number(L, index, "a typed scalar's value");
    guint64 element = 0;
    if (!element_store(layout->type, &element, 0, number))
        value_refuse(L, "the scalar", layout->type, number);
    Value *value = push_value(L, VALUE_SCALAR, 0);
    value->type = layout->type;
    value->number = element_load(layout->type, &element, 0);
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

/* Returns the position of the choice that the table at 1 has for `key`. The first is the default. */
static int read_choice(lua_State *L, const char *key, const char *const *choices) {
    const char *name = read_field(L, 1, key) ? read_text(L, -1, key) : choices[0];
    int choice = names_find(choices, name);
    if (choice < 0)
        script_fail(L, "a sampler's %s cannot be '%s'; %s", key, name,
                    read_suggestion(L, choices, name, NULL));
    return choice;
}

static int make_sampler(lua_State *L) {
    static const char *const KEYS[] = {"address", "filter", "normalized", NULL};
    static const char *const ADDRESSINGS[] = {"none",   "clamp_to_edge",   "clamp",
                                              "repeat", "mirrored_repeat", NULL};
    static const char *const FILTERS[] = {"nearest", "linear", NULL};
    read_at_most(L, 1, "sampler { address = ..., filter = ..., normalized = ... }");
    read_table(L, 1, "sampler{}", KEYS);
    Sampling sampling = {(Addressing)read_choice(L, "address", ADDRESSINGS),
                         read_choice(L, "filter", FILTERS),
                         read_field(L, 1, "normalized") && read_flag(L, -1, "normalized")};
    if (sampling.addressing >= ADDRESS_REPEAT && !sampling.is_normalized)
        script_fail(L, "OpenCL has the address '%s' only for normalized coordinates; add normalized = true",
                    ADDRESSINGS[sampling.addressing]);
    push_value(L, VALUE_SAMPLER, 0)->sampling = sampling;
    return 1;
}

void values_open(lua_State *L) {
    for (size_t kind = 0; kind < G_N_ELEMENTS(KINDS); kind++) {
        luaL_newmetatable(L, KINDS[kind]);
        lua_pushboolean(L, FALSE);
        lua_setfield(L, -2, "__metatable");
        lua_pop(L, 1);
    }
    push_value(L, VALUE_NULL, 0);
    lua_setglobal(L, "null");
    lua_register(L, "sampler", make_sampler);
    lua_register(L, "iota", make_iota);
    lua_register(L, "random", make_random);
    lua_register(L, "bytes", make_bytes);
    lua_register(L, "local_memory", make_local_memory);
}
