#include "suite/aggregates.h"

#include <string.h>

#include "suite/reading.h"
#include "suite/values.h"

/* The path of a part is what the paths of its first and its last number share. */
const char *unpack_title(lua_State *L, const Unpacking *unpacking, size_t first, size_t count) {
    const char *whole = unpacking->title(L, unpacking);
    const char *path = script_keep(L, layout_path(unpacking->layout, first));
    const char *last = script_keep(L, layout_path(unpacking->layout, first + count - 1));
    size_t shared = 0;
    for (size_t i = 0; path[i] == last[i] && (i == 0 || path[i - 1]); i++)
        shared = strchr(".[", path[i]) ? i : shared;
    return shared ? script_format(L, "field '%.*s' of %s", (int)shared - 1, path + 1, whole) : whole;
}

static void unpack_part(lua_State *L, const Unpacking *unpacking, const Layout *layout, size_t length,
                        size_t first);

static void unpack_list(lua_State *L, const Unpacking *unpacking, const Layout *entry, size_t length,
                        size_t first) {
    size_t numbers = entry ? entry->count : 1;
    size_t present = 0;
    for (size_t i = 0; i < length; i++, lua_pop(L, 1))
        present += lua_rawgeti(L, -1, (lua_Integer)i + 1) != LUA_TNIL;
    size_t entries = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        entries++;
    if (entries != present)
        script_fail(L, "%s must be a list of %zu values, counted from 1, but has other entries",
                    unpack_title(L, unpacking, first, length * numbers), length);
    for (size_t i = 0; i < length; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        if (entry)
            unpack_part(L, unpacking, entry, 0, first + i * numbers);
        else
            unpacking->take(L, unpacking, first + i, 1);
    }
}

static void unpack_fields(lua_State *L, const Unpacking *unpacking, const Layout *layout, size_t first) {
    size_t unknown = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        unknown++;
    for (guint i = 0; i < layout->member_count; i++, lua_pop(L, 1))
        unknown -= read_field(L, -1, layout->members[i].name) ? 1 : 0;
    if (unknown) {
        const char **names = script_keep(L, g_new0(const char *, layout->member_count + 1));
        for (guint i = 0; i < layout->member_count; i++)
            names[i] = layout->members[i].name;
        read_table(L, -1, unpack_title(L, unpacking, first, layout->count), names);
    }
    for (guint i = 0; i < layout->member_count; i++, lua_pop(L, 1)) {
        const Member *member = &layout->members[i];
        read_field(L, -1, member->name);
        unpack_part(L, unpacking, member->layout, member->length, first + member->first);
    }
}

/* `length` is that of an array of the layout, or 0. */
static void unpack_part(lua_State *L, const Unpacking *unpacking, const Layout *layout, size_t length,
                        size_t first) {
    if (!lua_istable(L, -1) || (layout->kind == LAYOUT_SCALAR && !length)) {
        const Value *typed = value_at(L, -1, VALUE_AGGREGATE);
        size_t count = MAX(length, 1) * layout->count;
        if (typed && typed->layout != layout)
            script_fail(L, "%s must be of %s, not of %s", unpack_title(L, unpacking, first, count),
                        layout->name, typed->layout->name);
        unpacking->take(L, unpacking, first, count);
        return;
    }
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (length)
        unpack_list(L, unpacking, layout, length, first);
    else if (layout->kind == LAYOUT_VECTOR)
        unpack_list(L, unpacking, NULL, layout->count, first);
    else
        unpack_fields(L, unpacking, layout, first);
}

void unpack(lua_State *L, const Unpacking *unpacking) {
    unpack_part(L, unpacking, unpacking->layout, 0, 0);
}

void unpack_into_element(lua_State *L, const Unpacking *unpacking, size_t first, size_t count) {
    gboolean is_number = lua_type(L, -1) == LUA_TNUMBER;
    const Value *scalar = is_number ? NULL : value_at(L, -1, VALUE_SCALAR);
    const Value *typed = is_number ? NULL : value_at(L, -1, VALUE_AGGREGATE);
    if (!is_number && !scalar && !typed)
        read_refuse(L, -1, unpack_title(L, unpacking, first, count),
                    count == 1 ? "a number" : "a table of its values, or one number for all");
    Number number = is_number ? read_number(L, -1, "a value") : scalar ? scalar->number : (Number){0};
    for (size_t i = 0; i < count; i++) {
        const Place *place = &unpacking->layout->places[first + i];
        if (typed)
            number = layout_load(typed->layout, typed->bytes, i % typed->layout->count);
        if (!element_store(place->type, (char *)unpacking->element + place->offset, 0, number))
            value_refuse(L, unpack_title(L, unpacking, first + i, 1), place->type, number);
    }
}

static void push_number(lua_State *L, ElementType type, const void *elements, size_t i) {
    Number number = element_load(type, elements, i);
    if (ELEMENTS[type].is_float)
        lua_pushnumber(L, number.real);
    else
        lua_pushinteger(L, number.integer);
}

static void push_member(lua_State *L, const Member *member, const char *start) {
    if (!member->length) {
        aggregate_push(L, member->layout, start);
        return;
    }
    lua_createtable(L, (int)member->length, 0);
    for (size_t i = 0; i < member->length; i++) {
        aggregate_push(L, member->layout, start + i * member->layout->size);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void aggregate_push(lua_State *L, const Layout *layout, const void *element) {
    if (layout->kind == LAYOUT_SCALAR) {
        push_number(L, layout->type, element, 0);
        return;
    }
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    size_t lanes = layout->kind == LAYOUT_VECTOR ? layout->count : 0;
    lua_createtable(L, (int)lanes, (int)layout->member_count);
    for (size_t i = 0; i < lanes; i++) {
        push_number(L, layout->type, element, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    for (guint i = 0; i < layout->member_count; i++) {
        push_member(L, &layout->members[i], (const char *)element + layout->members[i].offset);
        lua_setfield(L, -2, layout->members[i].name);
    }
}
