#include "suite/axes.h"

#include "suite/limits.h"
#include "suite/overrides.h"
#include "suite/reading.h"

/* axes_read() copies the axes into a list of tables with these entries. */
enum { AXIS_NAME = 1, AXIS_VALUES, AXIS_LABELS, AXIS_STRIDE };

static const char FORM[] = "write axes = { { type = { Float32 } }, { n = { 64, 256 } } }";

/* Pushes the label of the value on top of the stack. */
static void push_label(lua_State *L, const char *axis) {
    int value = lua_gettop(L);
    int type = lua_type(L, value);
    gboolean has_text = type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN ||
                        luaL_getmetafield(L, value, "__tostring") != LUA_TNIL;
    if (!has_text && !(type == LUA_TTABLE && lua_getfield(L, value, "name") != LUA_TNIL))
        read_refuse(L, value, script_format(L, "a value of axis '%s'", axis),
                    "a number, a string, a boolean, a type, or a table with a `name` for the row");
    luaL_tolstring(L, has_text ? value : -1, NULL);
    lua_copy(L, -1, value + 1);
    lua_settop(L, value + 1);
}

/* Fills the copy on top of the stack from the list at `list`, and returns the list's length. */
static size_t copy_values(lua_State *L, int list, const char *name, Overrides *overrides) {
    int copy = lua_gettop(L);
    size_t count = read_list(L, list, script_format(L, "axis '%s'", name));
    if (count == 0)
        script_fail(L, "axis '%s' is empty, so there would be no case; give it a value", name);
    lua_newtable(L);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= (lua_Integer)MIN(count, LIMIT_CASES + 1); i++) {
        if (lua_rawgeti(L, list, i) == LUA_TNUMBER && read_number(L, -1, name).is_integer) {
            lua_pushinteger(L, lua_tointeger(L, -1));
            lua_replace(L, -2);
        }
        push_label(L, name);
        lua_rawseti(L, copy + 2, i);
        lua_rawseti(L, copy + 1, i);
    }
    overrides_apply(L, overrides, name, push_label);
    count = lua_rawlen(L, -1);
    lua_rawseti(L, copy, AXIS_LABELS);
    lua_rawseti(L, copy, AXIS_VALUES);
    return count;
}

/* Pushes the name and the values of the axis on top of the stack, and returns the name. */
static const char *push_only_entry(lua_State *L, lua_Integer position) {
    int axis = lua_gettop(L);
    size_t entries = 0;
    if (lua_istable(L, axis))
        for (lua_pushnil(L); lua_next(L, axis); lua_pop(L, 1))
            entries++;
    lua_pushnil(L);
    if (entries != 1 || !lua_next(L, axis) || lua_type(L, -2) != LUA_TSTRING)
        script_fail(L, "axis %lld must be a table with exactly one name; %s", position, FORM);
    return lua_tostring(L, -2);
}

size_t axes_read(lua_State *L, int index, Overrides *overrides) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_istable(L, index) && *read_keys(L, index))
        script_fail(L, "axes must be a list, since their order makes the row's name; %s", FORM);
    size_t count = lua_isnil(L, index) ? 0 : read_list(L, index, "axes");
    lua_newtable(L);
    int copy = lua_gettop(L);
    lua_newtable(L);
    int names = lua_gettop(L);
    size_t combinations = 1;
    for (lua_Integer position = (lua_Integer)count; position > 0; position--) {
        lua_rawgeti(L, index, position);
        const char *name = push_only_entry(L, position);
        int list = lua_gettop(L);
        if (read_field(L, names, name))
            script_fail(L, "two axes are named '%s'; rename one", name);
        lua_pushboolean(L, TRUE);
        lua_setfield(L, names, name);
        lua_newtable(L);
        lua_pushstring(L, name);
        lua_rawseti(L, -2, AXIS_NAME);
        lua_pushinteger(L, (lua_Integer)combinations);
        lua_rawseti(L, -2, AXIS_STRIDE);
        combinations *= copy_values(L, list, name, overrides);
        if (combinations > LIMIT_CASES)
            script_fail(L, "the axes make more than the limit of %d cases; use fewer values", LIMIT_CASES);
        lua_rawseti(L, copy, position);
        lua_settop(L, names);
    }
    lua_settop(L, copy);
    return combinations;
}

/* Pushes the combination's entry among the values or labels of the axis on top of the stack. */
static void push_entry(lua_State *L, int part, size_t combination) {
    lua_rawgeti(L, -1, AXIS_STRIDE);
    size_t stride = (size_t)lua_tointeger(L, -1);
    lua_rawgeti(L, -2, part);
    lua_rawgeti(L, -1, (lua_Integer)(combination / stride % lua_rawlen(L, -1)) + 1);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

void axes_push_name(lua_State *L, int axes, const char *name, size_t combination) {
    axes = lua_absindex(L, axes);
    lua_pushstring(L, name);
    for (lua_Integer position = 1; lua_rawgeti(L, axes, position) != LUA_TNIL; position++) {
        push_entry(L, AXIS_LABELS, combination);
        lua_pushliteral(L, "/");
        lua_replace(L, -3);
        lua_concat(L, 3);
    }
    lua_pop(L, 1);
}

void axes_push_values(lua_State *L, int axes, size_t combination) {
    axes = lua_absindex(L, axes);
    lua_newtable(L);
    for (lua_Integer position = 1; lua_rawgeti(L, axes, position) != LUA_TNIL; position++) {
        push_entry(L, AXIS_VALUES, combination);
        lua_rawgeti(L, -2, AXIS_NAME);
        lua_replace(L, -3);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}
