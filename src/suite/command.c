#include "suite/command.h"

#include "suite/calls.h"
#include "suite/limits.h"
#include "suite/reading.h"

CommandLine *command_line_new(const char *build, const char *const *argv) {
    return g_memdup2(&(CommandLine){g_strdup(build), g_strdupv((char **)argv)}, sizeof(CommandLine));
}

void command_line_free(CommandLine *line) {
    g_free(line->build);
    g_strfreev(line->argv);
    g_free(line);
}

static const char *read_word(lua_State *L, const char *what) {
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER && read_number(L, -1, what).is_integer)
        lua_pushinteger(L, lua_tointeger(L, -1));
    else if (type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN ||
             (luaL_getmetafield(L, -1, "__tostring") != LUA_TNIL && (lua_pop(L, 1), TRUE)))
        lua_pushvalue(L, -1);
    else
        read_refuse(L, -1, what, "a string, a number, a boolean or a type");
    luaL_tolstring(L, -1, NULL);
    return read_text(L, -1, what);
}

void command_read_run(lua_State *L, int index, CommandLine *line) {
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        read_refuse(L, index, "`run` in command{}",
                    "a list such as { \"./app\", \"--fast\" }, or a function that returns one");
    size_t count = read_list(L, index, "`run` in command{}");
    if (count == 0 || count > LIMIT_ARGUMENTS)
        script_fail(L,
                    "`run` in command{} has %zu words; give the program and its arguments, at most %d in all",
                    count, LIMIT_ARGUMENTS);
    if (line)
        line->argv = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        int top = lua_gettop(L);
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        const char *word = read_word(L, script_format(L, "word %zu of `run`", i + 1));
        if (line)
            line->argv[i] = g_strdup(word);
        lua_settop(L, top);
    }
}
