#include "suite/reading.h"

#include <math.h>
#include <string.h>

#include "suite/limits.h"
#include "support/names.h"

const char *read_description(lua_State *L, int index) {
    index = lua_absindex(L, index);
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TBOOLEAN:
    case LUA_TNUMBER:
        return luaL_tolstring(L, index, NULL);
    case LUA_TSTRING:
        return script_format(L, "the string \"%.40s\"", lua_tostring(L, index));
    default:
        if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING)
            return script_format(L, "a %s", lua_tostring(L, -1));
        return script_format(L, "a %s", luaL_typename(L, index));
    }
}

void read_refuse(lua_State *L, int index, const char *what, const char *wanted) {
    script_fail(L, "%s must be %s, not %s", what, wanted, read_description(L, index));
}

Number read_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        read_refuse(L, index, what, "a number");
    return lua_isinteger(L, index) ? number_from_integer(lua_tointeger(L, index))
                                   : number_from_real(lua_tonumber(L, index));
}

double read_amount(lua_State *L, int index, const char *what) {
    double amount = read_number(L, index, what).real;
    if (!isfinite(amount) || amount < 0)
        read_refuse(L, index, what, "a finite number of at least 0");
    return amount;
}

gint64 read_integer(lua_State *L, int index, const char *what, gint64 least, gint64 most) {
    Number number = lua_type(L, index) == LUA_TNUMBER ? read_number(L, index, what) : (Number){0};
    if (number.real > (double)most || (number.is_integer && number.integer > most))
        read_refuse(L, index, what, script_format(L, "within the limit of %" G_GINT64_FORMAT, most));
    if (least == G_MININT64 && !number.is_integer)
        read_refuse(L, index, what, "a whole number");
    if (!number.is_integer || number.integer < least)
        read_refuse(L, index, what, script_format(L, "a whole number of at least %" G_GINT64_FORMAT, least));
    return number.integer;
}

gboolean read_flag(lua_State *L, int index, const char *what) {
    if (!lua_isboolean(L, index))
        read_refuse(L, index, what, "true or false");
    return lua_toboolean(L, index);
}

const char *read_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        read_refuse(L, index, what, "a string");
    const char *text = lua_tostring(L, index);
    if (strlen(text) != lua_rawlen(L, index))
        script_fail(L, "%s has a zero byte; give plain text, in UTF-8", what);
    return text;
}

const char *read_name(lua_State *L, int index, const char *what) {
    const char *name = read_text(L, index, what);
    if (!*name || strlen(name) > LIMIT_NAME_BYTES)
        script_fail(L, "%s must have 1 to %d bytes, not %zu", what, LIMIT_NAME_BYTES, strlen(name));
    for (const char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            script_fail(L, "%s has a control character (byte %d); names are one line of text", what, *at);
    return script_keep(L, g_utf8_make_valid(name, -1));
}

size_t read_list(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        read_refuse(L, index, what, "a list");
    size_t length = lua_rawlen(L, index);
    size_t entries = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), entries++) {
        lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (key < 1)
            script_fail(L, "%s must be a list, whose keys run from 1, but has %s as a key", what,
                        read_description(L, -2));
    }
    if (entries != length)
        script_fail(L, "%s must be a list, but has a gap; look for a nil among its values", what);
    return length;
}

guint read_sizes(lua_State *L, int index, const char *what, gint64 least, size_t sizes[3]) {
    sizes[0] = sizes[1] = sizes[2] = 1;
    if (lua_type(L, index) == LUA_TNUMBER) {
        sizes[0] = (size_t)read_integer(L, index, what, least, G_MAXINT64);
        return 1;
    }
    if (!lua_istable(L, index))
        read_refuse(L, index, what, "a number or a list of up to three");
    size_t count = read_list(L, index, what);
    if (count < 1 || count > 3)
        script_fail(L, "%s has %zu dimensions; give one, two or three", what, count);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        sizes[i] = (size_t)read_integer(L, -1, what, least, G_MAXINT64);
        lua_pop(L, 1);
    }
    return (guint)count;
}

const char *const *read_keys(lua_State *L, int table) {
    table = lua_absindex(L, table);
    GPtrArray *keys = g_ptr_array_new();
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            g_ptr_array_add(keys, (void *)lua_tostring(L, -2));
    g_ptr_array_sort(keys, files_compare_names);
    g_ptr_array_add(keys, NULL);
    return script_keep(L, g_ptr_array_free(keys, FALSE));
}

const char *read_suggestion(lua_State *L, const char *const *names, const char *typed,
                            const char *otherwise) {
    const char *nearest = names_nearest(names, typed);
    if (nearest)
        return script_format(L, "did you mean '%s'?", nearest);
    return otherwise
               ? otherwise
               : script_format(L, "use one of: %s", (char *)script_keep(L, g_strjoinv(", ", (char **)names)));
}

void read_table(lua_State *L, int index, const char *what, const char *const *keys) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        read_refuse(L, index, what, script_format(L, "a table such as { %s = ... }", keys[0]));
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            script_fail(L, "a value in %s has no key; %s", what, read_suggestion(L, keys, "", NULL));
        const char *key = lua_tostring(L, -2);
        if (names_find(keys, key) < 0)
            script_fail(L, "unknown key '%s' in %s; %s", key, what, read_suggestion(L, keys, key, NULL));
    }
}

gboolean read_field(lua_State *L, int table, const char *key) {
    table = lua_absindex(L, table);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushstring(L, key);
    return lua_rawget(L, table) != LUA_TNIL;
}

void read_at_most(lua_State *L, int most, const char *usage) {
    for (int i = most + 1; i <= lua_gettop(L); i++)
        if (!lua_isnil(L, i))
            script_fail(L, "too many arguments; the call is %s", usage);
    lua_settop(L, most);
}
