#include "suite/script.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "suite/limits.h"
#include "suite/watchdog.h"
#include "support/error.h"

enum { RESERVE_BYTES = 4 << 20 };

static void *allocate(void *data, void *block, size_t old_size, size_t size) {
    Script *script = data;
    size_t others = script->memory - (block ? old_size : 0);
    size_t limit = (size_t)LIMIT_LUA_MIB << 20;
    void *moved = NULL;
    if (size == 0)
        free(block);
    else if (size > limit || others + size > limit || !(moved = realloc(block, size)))
        return NULL;
    script->memory = others + size;
    return moved;
}

Script *script_new(void) {
    Script *script = g_new0(Script, 1);
    script->kept = g_ptr_array_new_with_free_func(g_free);
    script->chunks = g_ptr_array_new_with_free_func(g_free);
    script->L = lua_newstate(allocate, script);
    if (!script->L)
        g_error("no memory for a Lua state");
    *(Script **)lua_getextraspace(script->L) = script;
    return script;
}

void script_free(Script *script) {
    lua_close(script->L);
    g_ptr_array_unref(script->kept);
    g_ptr_array_unref(script->chunks);
    g_free(script->missing);
    g_free(script->reserve);
    g_free(script);
}

void *script_keep(lua_State *L, void *block) {
    Script *script = script_of(L);
    g_ptr_array_add(script->kept, block);
    script->memory += malloc_usable_size(block);
    return block;
}

static void release_kept(Script *script, guint first) {
    for (guint i = first; i < script->kept->len; i++)
        script->memory -= malloc_usable_size(script->kept->pdata[i]);
    g_ptr_array_set_size(script->kept, (gint)first);
}

const char *script_format(lua_State *L, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return script_keep(L, text);
}

const char *script_location(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++)
        if (lua_getinfo(L, "Sl", &frame) && frame.source[0] == '@' && frame.currentline > 0)
            return script_format(L, "%s:%d", frame.source + 1, frame.currentline);
    return script_of(L)->context.location;
}

G_NORETURN static void raise_text(lua_State *L, const char *text) {
    lua_pushstring(L, text);
    lua_error(L);
    abort();
}

void script_fail(lua_State *L, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *reason = script_keep(L, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    raise_text(L, script_format(L, "%s: %s", script_location(L), reason));
}

void script_raise(lua_State *L, const char *location, GError *error) {
    Script *script = script_of(L);
    const char *text =
        script_format(L, "%s%s%s", location ? location : "", location ? ": " : "", error->message);
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        g_free(script->missing);
        script->missing = g_strdup(error->message);
    }
    g_error_free(error);
    raise_text(L, text);
}

void script_load(lua_State *L, const char *text, size_t size, const char *name) {
    g_ptr_array_add(script_of(L)->chunks, g_strdup(name));
    if (size >= strlen(LUA_SIGNATURE) && memcmp(text, LUA_SIGNATURE, strlen(LUA_SIGNATURE)) == 0)
        raise_text(
            L, script_format(L, "%s:1: this is compiled Lua, which is not loaded; give the source", name));
    if (files_is_utf16(text, size))
        raise_text(L, script_format(L, "%s:1: the file is in UTF-16; save it as UTF-8", name));
    size_t start = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (start < size && text[start] == '#')
        while (start < size && text[start] != '\n')
            start++;
    if (luaL_loadbufferx(L, text + start, size - start, script_format(L, "@%s", name), "t") != LUA_OK)
        lua_error(L);
}

/* Returns the length of the file name in a message that starts with "file:line:", or else 0. */
static size_t file_name_length(const char *message) {
    for (const char *at = message; *at && *at != '\n'; at++) {
        size_t digits = *at == ':' ? strspn(at + 1, G_CSET_DIGITS) : 0;
        if (digits > 0 && at[1 + digits] == ':')
            return (size_t)(at - message);
    }
    return 0;
}

/* Repairs the location: Lua cuts a long file name to "..." and its end, and sometimes names none. */
static const char *with_location(lua_State *L, const char *message) {
    const GPtrArray *chunks = script_of(L)->chunks;
    const char *file = script_keep(L, g_strndup(message, file_name_length(message)));
    for (guint i = chunks->len; *file && i-- > 0;) {
        const char *name = chunks->pdata[i];
        if (g_str_equal(name, file) || (g_str_has_prefix(file, "...") && g_str_has_suffix(name, file + 3)))
            return script_format(L, "%s%s", name, message + strlen(file));
    }
    const char *location = script_location(L);
    return g_str_has_prefix(message, location) ? message : script_format(L, "%s: %s", location, message);
}

static int explain_error(lua_State *L) {
    const char *message = with_location(L, luaL_tolstring(L, 1, NULL));
    /* Any other undefined global has raised its own error before it could be used. */
    gboolean is_withheld = strstr(message, "a nil value (global '") && g_str_has_suffix(message, "')");
    lua_pushfstring(L, "%s%s", message,
                    is_withheld ? "; suites have no os, io, debug, package or coroutine: use read() for "
                                  "a file and require() for Lua"
                                : "");
    return 1;
}

static void stop_for_time(lua_State *L, G_GNUC_UNUSED lua_Debug *frame) {
    script_fail(L, "the suite's Lua passed its time limit of %d s; look for an endless loop, or compute less",
                watchdog_passed_limit());
}

typedef struct {
    ScriptBody body;
    void *data;
} Call;

static int call_body(lua_State *L) {
    const Call *call = lua_touserdata(L, 1);
    lua_settop(L, 0);
    call->body(L, call->data);
    /* `return pcall(f)` leaves no instruction for the hook to stop at. */
    if (watchdog_passed_limit())
        stop_for_time(L, NULL);
    return 0;
}

static void report_failure(Script *script, int status, GError **error) {
    lua_State *L = script->L;
    const Context *context = &script->context;
    g_clear_pointer(&script->reserve, g_free);
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error without a message";
    if (status == LUA_ERRMEM)
        message = script_format(L,
                                "%s: the suite's Lua ran out of memory (its limit is %d MiB); give large "
                                "contents as a function, iota() or random(), not as a list",
                                context->location, LIMIT_LUA_MIB);
    script->passed_limit |= status == LUA_ERRMEM || watchdog_passed_limit();
    if (script->depth == 0 && context->case_name && !context->is_lazy)
        message = script_format(L, "%s (in case %s)", message, context->case_name);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (script->missing && strstr(message, script->missing))
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, valid);
    else
        g_set_error_literal(error, CLGAUGE_ERROR, ERROR_GENERAL, valid);
}

gboolean script_run(Script *script, Context context, ScriptBody body, void *data, GError **error) {
    lua_State *L = script->L;
    if (script->depth == 0) {
        script->passed_limit = FALSE;
        if (!script->reserve)
            script->reserve = g_try_malloc(RESERVE_BYTES);
        if (!watchdog_start(L, stop_for_time, context.seconds, context.location, error))
            return FALSE;
    }
    Context outer = script->context;
    guint kept = script->kept->len;
    int top = lua_gettop(L);
    Call call = {body, data};
    script->context = context;
    lua_pushcfunction(L, explain_error);
    lua_pushcfunction(L, call_body);
    lua_pushlightuserdata(L, &call);
    script->depth++;
    int status = lua_pcall(L, 1, 0, top + 1);
    if (--script->depth == 0)
        watchdog_stop();
    if (status != LUA_OK)
        report_failure(script, status, error);
    lua_settop(L, top);
    release_kept(script, kept);
    script->context = outer;
    return status == LUA_OK;
}
