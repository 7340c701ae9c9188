/* Defines kernel(). The file is read only when a case first uses it, so that listing cases reads none, and a
 * borrowed suite loads on a side that lacks the file. */
#include <math.h>
#include <string.h>

#include "suite/calls.h"
#include "suite/reading.h"
#include "suite/types.h"
#include "suite/values.h"

/* A table in the handle's Lua user value keeps its strings alive. */
typedef struct {
    Programs *programs;
    ProgramRequest request;
    const char *name;
    const Program *program;
} KernelHandle;

/* Keeps the value on top of the stack as long as the handle at `handle`, and pops it. */
static void attach(lua_State *L, int handle) {
    lua_getiuservalue(L, handle, 1);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

static const char *attach_text(lua_State *L, int handle, const char *text) {
    const char *copy = lua_pushstring(L, text);
    attach(L, handle);
    return copy;
}

/* Returns zeroed memory that lasts as long as the handle. */
static void *attach_block(lua_State *L, int handle, size_t size) {
    void *block = memset(lua_newuserdatauv(L, size, 0), 0, size);
    attach(L, handle);
    return block;
}

/* Formats a number as an OpenCL C constant of the type. */
static const char *format_constant(lua_State *L, ElementType type, Number number, gboolean is_typed) {
    const ElementInfo *info = &ELEMENTS[type];
    guint64 element = 0;
    element_store(type, &element, 0, number);
    const char *digits = script_keep(L, element_format(type, &element, 0));
    if (!info->is_float)
        return script_format(L, "%s%s%s", digits, !info->is_signed && info->size >= 4 ? "U" : "",
                             is_typed && info->size == 8 ? "L" : "");
    double real = element_round(type, number.real);
    if (!isfinite(real))
        return isnan(real) ? "NAN" : real > 0 ? "INFINITY" : "-INFINITY";
    const char *suffix = type == ELEMENT_FLOAT16 ? "h" : type == ELEMENT_FLOAT32 ? "f" : "";
    return script_format(L, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}

/* Returns the text of the define on top of the stack, or NULL for false, which leaves it undefined. */
static const char *read_define(lua_State *L, const char *name) {
    const char *what = script_format(L, "define %s", name);
    const SuiteType *type = type_at(L, -1);
    const Value *scalar = value_at(L, -1, VALUE_SCALAR);
    if (type)
        return type_cl_name(type);
    if (scalar)
        return format_constant(L, scalar->type, scalar->number, TRUE);
    if (lua_isboolean(L, -1))
        return lua_toboolean(L, -1) ? "1" : NULL;
    if (lua_type(L, -1) == LUA_TSTRING)
        return read_text(L, -1, what);
    if (lua_type(L, -1) != LUA_TNUMBER)
        read_refuse(L, -1, what, "a type, a number, a typed scalar, a string or a boolean");
    Number number = read_number(L, -1, what);
    return format_constant(L, number.is_integer ? ELEMENT_INT64 : ELEMENT_FLOAT64, number, FALSE);
}

static gboolean is_macro_name(const char *name) {
    const char *rest = name + strspn(name, IDENTIFIER_LETTERS);
    if (rest == name || g_ascii_isdigit(*name))
        return FALSE;
    return !*rest ||
           (*rest == '(' && g_str_equal(rest + 1 + strspn(rest + 1, IDENTIFIER_LETTERS ", ."), ")"));
}

static const char *const *read_defines(lua_State *L, int table, int handle) {
    if (!lua_istable(L, table))
        read_refuse(L, table, "defines", "a table such as { T = Float32 }");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), count++)
        if (lua_type(L, -2) != LUA_TSTRING || !is_macro_name(lua_tostring(L, -2)))
            read_refuse(L, -2, "a key of defines", "a macro's name, as in { T = Float32, FAST = true }");
    const char **defines = attach_block(L, handle, (count + 1) * sizeof *defines);
    const char **next = defines;
    for (const char *const *name = read_keys(L, table); *name; name++) {
        read_field(L, table, *name);
        const char *value = read_define(L, *name);
        if (value)
            *next++ = attach_text(L, handle, script_format(L, "%s=%s", *name, value));
        lua_pop(L, 1);
    }
    return defines;
}

/* Reads a string, or a list of strings, which it joins with spaces. */
static const char *read_options(lua_State *L, int index) {
    if (!lua_istable(L, index))
        return read_text(L, index, "options");
    size_t count = read_list(L, index, "options");
    const char **options = script_keep(L, g_new0(const char *, count + 1));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        options[i] = read_text(L, -1, "each of the options");
        lua_pop(L, 1);
    }
    return script_keep(L, g_strjoinv(" ", (char **)options));
}

static SourcePart read_part(lua_State *L, int index, int handle, const char *what) {
    static const char *const KEYS[] = {"source", NULL};
    if (lua_type(L, index) == LUA_TSTRING)
        return (SourcePart){.file = attach_text(L, handle, read_text(L, index, "the kernel's file"))};
    if (!lua_istable(L, index))
        read_refuse(L, index, what, "a file's path or { source = text }");
    read_table(L, index, what, KEYS);
    read_field(L, index, "source");
    SourcePart part = {.text = read_text(L, -1, "source")};
    attach(L, handle);
    return part;
}

/* Reads one part, or a list of them. */
static const SourcePart *read_parts(lua_State *L, int index, int handle, const char *what) {
    size_t listed = lua_istable(L, index) && lua_rawlen(L, index) ? read_list(L, index, what) : 0;
    SourcePart *parts = attach_block(L, handle, (MAX(listed, 1) + 1) * sizeof *parts);
    if (!listed)
        parts[0] = read_part(L, index, handle, what);
    for (size_t i = 0; i < listed; i++) {
        lua_rawgeti(L, index, (lua_Integer)i + 1);
        parts[i] = read_part(L, lua_gettop(L), handle, script_format(L, "part %zu of %s", i + 1, what));
        lua_pop(L, 1);
    }
    return parts;
}

static void read_origin(lua_State *L, int handle, ProgramRequest *request) {
    static const char WHAT[] = "the first argument of kernel()";
    if (lua_istable(L, 1) && !lua_rawlen(L, 1))
        read_table(L, 1, WHAT, (const char *const[]){"source", "il", NULL});
    if (lua_istable(L, 1) && !lua_rawlen(L, 1) && read_field(L, 1, "il")) {
        request->il = attach_text(L, handle, read_text(L, -1, "il"));
        if (read_field(L, 1, "source"))
            script_fail(L, "%s has both source and il; give one of them", WHAT);
    } else {
        request->parts = read_parts(L, 1, handle, WHAT);
    }
}

static const SourcePart *const *read_linked(lua_State *L, int list, int handle) {
    size_t count = read_list(L, list, "link");
    const SourcePart **linked = attach_block(L, handle, (count + 1) * sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        linked[i] = read_parts(L, lua_gettop(L), handle, script_format(L, "entry %zu of link", i + 1));
        lua_pop(L, 1);
    }
    return linked;
}

static const char *const *read_without(lua_State *L, int list, int handle) {
    size_t count = read_list(L, list, "without");
    const char **names = attach_block(L, handle, (count + 1) * sizeof *names);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        names[i] = attach_text(L, handle, read_name(L, -1, "each entry of without"));
        lua_pop(L, 1);
    }
    return names;
}

static void read_settings(lua_State *L, int table, int handle, ProgramRequest *request) {
    static const char *const KEYS[] = {"defines", "options", "link", "without", NULL};
    read_table(L, table, "the settings of kernel()", KEYS);
    if (read_field(L, table, "defines"))
        request->defines = read_defines(L, lua_gettop(L), handle);
    if (read_field(L, table, "options"))
        request->options = attach_text(L, handle, read_options(L, lua_gettop(L)));
    if (read_field(L, table, "link"))
        request->linked = read_linked(L, lua_gettop(L), handle);
    if (read_field(L, table, "without"))
        request->without = read_without(L, lua_gettop(L), handle);
    if (request->il && (*request->defines || request->linked || request->without))
        script_fail(L, "%s is compiled already, so it takes only options, and no defines, link or without",
                    request->il);
}

static int call_kernel(lua_State *L) {
    static const char *const NO_DEFINES[] = {NULL};
    read_at_most(L, 3, "kernel(file, name, { defines = ..., options = ... })");
    KernelHandle *kernel = lua_newuserdatauv(L, sizeof *kernel, 1);
    int handle = lua_gettop(L);
    lua_newtable(L);
    lua_setiuservalue(L, handle, 1);
    *kernel = (KernelHandle){
        .programs = lua_touserdata(L, lua_upvalueindex(1)),
        .request = {.anchor = script_of(L)->context.file->home, .defines = NO_DEFINES, .options = ""}};
    kernel->request.location = attach_text(L, handle, script_location(L));
    read_origin(L, handle, &kernel->request);
    kernel->name = attach_text(L, handle, read_name(L, 2, "the kernel's name, the second argument,"));
    if (!lua_isnil(L, 3))
        read_settings(L, 3, handle, &kernel->request);
    lua_settop(L, handle);
    luaL_setmetatable(L, "kernel");
    return 1;
}

Kernel kernels_use(lua_State *L, int index, Draft *draft, const char *what) {
    KernelHandle *kernel = luaL_testudata(L, index, "kernel");
    if (!kernel)
        read_refuse(L, index, what, "a kernel from kernel(file, name)");
    GError *error = NULL;
    if (!kernel->program)
        kernel->program = programs_get(kernel->programs, &kernel->request, &error);
    if (!kernel->program)
        script_raise(L, kernel->request.location, error);
    if (!g_ptr_array_find(draft->plan.programs, kernel->program, NULL))
        g_ptr_array_add(draft->plan.programs, (void *)kernel->program);
    return (Kernel){kernel->program, draft_copy(draft, kernel->name)};
}

void kernels_open(lua_State *L, Programs *programs) {
    luaL_newmetatable(L, "kernel");
    lua_pop(L, 1);
    lua_pushlightuserdata(L, programs);
    lua_pushcclosure(L, call_kernel, 1);
    lua_setglobal(L, "kernel");
}
