#include "suite/library.h"

#include <lualib.h>
#include <stdlib.h>

#include "suite/reading.h"
#include "support/random.h"

/* These read as nil, so that code written for any Lua can test for them. */
static const char *const WITHHELD[] = {"os",        "io",     "debug",    "package",
                                       "coroutine", "dofile", "loadfile", NULL};

static int discard(G_GNUC_UNUSED lua_State *L) {
    return 0;
}

static guint64 next_random(lua_State *L) {
    Context *context = &script_of(L)->context;
    return random_at(context->seed, context->drawn++);
}

static int math_random(lua_State *L) {
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, random_unit(next_random(L)));
        return 1;
    }
    lua_Integer low = count > 1 ? luaL_checkinteger(L, 1) : 1;
    lua_Integer high = luaL_checkinteger(L, count > 1 ? 2 : 1);
    luaL_argcheck(L, low <= high || (count == 1 && high == 0), count, "interval is empty");
    guint64 span = (guint64)high - (guint64)low + 1;
    guint64 drawn = (guint64)low + (span ? next_random(L) % span : next_random(L));
    lua_pushinteger(L, (lua_Integer)drawn);
    return 1;
}

static int math_randomseed(lua_State *L) {
    Context *context = &script_of(L)->context;
    if (!lua_isnoneornil(L, 1)) {
        Number seed = read_number(L, 1, "the seed");
        context->seed = seed.is_integer ? (guint64)seed.integer : random_seed_for(0, lua_tostring(L, 1));
        context->drawn = 0;
    }
    return 0;
}

/* Lua runs finalizers at times of its own choosing, and with the time limit's hook turned off. */
static int set_metatable(lua_State *L) {
    lua_settop(L, 2);
    if (lua_istable(L, 2) && (lua_pushliteral(L, "__gc"), lua_rawget(L, 2)) != LUA_TNIL)
        script_fail(L, "suites cannot have __gc finalizers; remove it");
    lua_settop(L, 2);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* This xpcall() runs the handler after unwinding, since no time limit could stop it inside the hook. */
static int call_with_handler(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 1);
    lua_insert(L, 3);
    gboolean is_fine = lua_pcall(L, lua_gettop(L) - 3, LUA_MULTRET, 0) == LUA_OK;
    if (is_fine)
        lua_remove(L, 2);
    else
        lua_call(L, 1, 1);
    lua_pushboolean(L, is_fine);
    lua_replace(L, 1);
    return lua_gettop(L);
}

/* The upvalues are the table, the list of its keys, and how many of those were returned. */
static int next_in_order(lua_State *L) {
    lua_Integer position = lua_tointeger(L, lua_upvalueindex(3));
    while (lua_rawgeti(L, lua_upvalueindex(2), ++position) != LUA_TNIL) {
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(L, position);
            lua_replace(L, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(L, 2);
    }
    return 1;
}

typedef struct {
    const char *text;
    size_t length;
} Key;

/* Lua's order of string keys differs by process, and every process must see the same suite. */
static int pairs_in_order(lua_State *L) {
    lua_settop(L, 1);
    size_t strings = 0;
    if (lua_istable(L, 1) && luaL_getmetafield(L, 1, "__pairs") == LUA_TNIL)
        for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
            strings += lua_type(L, -2) == LUA_TSTRING;
    if (strings == 0)
        return lua_tocfunction(L, lua_upvalueindex(1))(L);
    Key *keys = lua_newuserdatauv(L, strings * sizeof *keys, 0);
    lua_pushvalue(L, 1);
    lua_newtable(L);
    lua_Integer listed = 0;
    Key *key = keys;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            key->text = lua_tolstring(L, -2, &key->length);
            key++;
        } else {
            lua_pushvalue(L, -2);
            lua_rawseti(L, 4, ++listed);
        }
    }
    qsort(keys, strings, sizeof *keys, files_compare_names);
    for (size_t i = 0; i < strings; i++) {
        lua_pushlstring(L, keys[i].text, keys[i].length);
        lua_rawseti(L, 4, ++listed);
    }
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_in_order, 3);
    return 1;
}

/* This load() refuses bytecode. The upvalues are Lua's own load() and the file's globals. */
static int load_text(lua_State *L) {
    gboolean has_globals = lua_gettop(L) >= 4;
    lua_settop(L, 4);
    lua_pushliteral(L, "t");
    lua_replace(L, 3);
    if (!has_globals)
        lua_copy(L, lua_upvalueindex(2), 4);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* Replaces a global function by one that has it as an upvalue. */
static void wrap_global(lua_State *L, const char *name, lua_CFunction wrapper) {
    lua_getglobal(L, name);
    lua_pushcclosure(L, wrapper, 1);
    lua_setglobal(L, name);
}

void library_open(lua_State *L) {
    static const luaL_Reg LIBRARIES[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_UTF8LIBNAME, luaopen_utf8},
                                         {LUA_MATHLIBNAME, luaopen_math}};
    static const luaL_Reg RANDOM[] = {{"random", math_random}, {"randomseed", math_randomseed}, {NULL, NULL}};
    int top = lua_gettop(L);
    for (size_t i = 0; i < G_N_ELEMENTS(LIBRARIES); i++)
        luaL_requiref(L, LIBRARIES[i].name, LIBRARIES[i].func, TRUE);
    luaL_setfuncs(L, RANDOM, 0);
    lua_settop(L, top);
    for (const char *const *name = WITHHELD; *name; name++) {
        lua_pushnil(L);
        lua_setglobal(L, *name);
    }
    lua_register(L, "print", discard);
    lua_register(L, "xpcall", call_with_handler);
    wrap_global(L, "setmetatable", set_metatable);
    wrap_global(L, "pairs", pairs_in_order);
}

/* This and define_global() share an upvalue: the set of names that were assigned, even to nil. */
static int read_undefined(lua_State *L) {
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : NULL;
    if (!name || g_strv_contains(WITHHELD, name) || lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL)
        return 0;
    script_fail(L, "'%s' is not defined; %s", name,
                read_suggestion(L, read_keys(L, 1), name, "define it before this line"));
}

static int define_global(lua_State *L) {
    lua_pushvalue(L, 2);
    lua_pushboolean(L, TRUE);
    lua_rawset(L, lua_upvalueindex(1));
    lua_rawset(L, 1);
    return 0;
}

void library_push_globals(lua_State *L) {
    static const luaL_Reg STRICT[] = {
        {"__index", read_undefined}, {"__newindex", define_global}, {NULL, NULL}};
    lua_newtable(L);
    int globals = lua_gettop(L);
    lua_pushglobaltable(L);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, globals);
    }
    lua_getfield(L, globals, "load");
    lua_pushvalue(L, globals);
    lua_pushcclosure(L, load_text, 2);
    lua_setfield(L, globals, "load");
    lua_pushvalue(L, globals);
    lua_setfield(L, globals, LUA_GNAME);
    lua_newtable(L);
    lua_newtable(L);
    luaL_setfuncs(L, STRICT, 1);
    lua_setmetatable(L, globals);
    lua_settop(L, globals);
}
