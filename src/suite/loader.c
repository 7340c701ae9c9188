#include "suite/loader.h"

#include <string.h>

#include "suite/library.h"
#include "suite/pins.h"
#include "suite/reading.h"

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return strcmp(a, b);
}

Loader *loader_new(const SuiteSource *source) {
    Loader *loader = g_new(Loader, 1);
    *loader = (Loader){
        .root = g_strdup(source->root),
        .suite_root = g_strdup(source->suite_root),
        .have_run = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .contents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .digests = g_tree_new_full(compare_names, NULL, g_free, g_free)};
    return loader;
}

void loader_free(Loader *loader) {
    g_free(loader->root);
    g_free(loader->suite_root);
    g_hash_table_unref(loader->have_run);
    g_hash_table_unref(loader->contents);
    g_tree_unref(loader->digests);
    g_free(loader);
}

/* Each file is read once, so that every case finds in it what the digest says. */
static GBytes *contents_of(Loader *loader, const char *use, const char *path, const char *name,
                           GError **error) {
    g_autofree char *key = g_strjoin(" ", use, name, NULL);
    if (g_hash_table_contains(loader->contents, key))
        return g_hash_table_lookup(loader->contents, key);
    g_autoptr(GBytes) bytes = files_read(path, name, error);
    g_autofree char *digest = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    if (!bytes || !pins_hold(path, digest, name, error))
        return NULL;
    g_tree_insert(loader->digests, g_strdup(key), g_steal_pointer(&digest));
    g_hash_table_insert(loader->contents, g_steal_pointer(&key), g_bytes_ref(bytes));
    return bytes;
}

static void push_contents(lua_State *L, Loader *loader, const char *use, const char *path, const char *name) {
    GError *error = NULL;
    GBytes *bytes = contents_of(loader, use, path, name, &error);
    if (!bytes)
        script_raise(L, script_location(L), error);
    lua_pushlstring(L, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static int call_read(lua_State *L) {
    Loader *loader = lua_touserdata(L, lua_upvalueindex(1));
    read_at_most(L, 1, "read(path)");
    const char *given = read_text(L, 1, "the path given to read()");
    const char *path = script_keep(L, files_resolve(script_of(L)->context.file->home, given));
    push_contents(L, loader, "read", path, script_keep(L, files_name(loader->root, path)));
    return 1;
}

void loader_open(lua_State *L, Loader *loader) {
    lua_pushlightuserdata(L, loader);
    lua_pushcclosure(L, call_read, 1);
    lua_setglobal(L, "read");
}

/* Runs a file with the globals at `globals` and the module's name as `...`, and pushes what it returns. */
static void run_file(lua_State *L, Loader *loader, const char *path, int globals, const char *module) {
    const char *name = script_keep(L, files_name(loader->suite_root, path));
    push_contents(L, loader, "run", path, name);
    script_load(L, lua_tostring(L, -1), lua_rawlen(L, -1), name);
    lua_pushvalue(L, globals);
    lua_setupvalue(L, -2, 1);
    lua_pushstring(L, module);
    gboolean was_rerun = loader->is_rerun;
    loader->is_rerun = !g_hash_table_add(loader->have_run, files_real_path(path));
    lua_call(L, 1, 1);
    loader->is_rerun = was_rerun;
}

static const char *find_module(lua_State *L, const Loader *loader, const char *module) {
    const char *anchor = script_of(L)->context.file->path;
    char *stem = script_keep(L, g_strdup(module));
    if (!strchr(stem, '/'))
        g_strdelimit(stem, ".", '/');
    const char *file = script_keep(L, files_resolve(anchor, script_format(L, "./%s.lua", stem)));
    if (g_file_test(file, G_FILE_TEST_EXISTS))
        return file;
    const char *package = script_keep(L, files_resolve(anchor, script_format(L, "./%s/init.lua", stem)));
    if (!g_file_test(package, G_FILE_TEST_EXISTS))
        script_fail(L, "module '%s' is not found: there is no %s; require() loads Lua files beside the suite",
                    module, (char *)script_keep(L, files_name(loader->suite_root, file)));
    return package;
}

/* The upvalues are the loader, the suite file's globals, and its modules by path. */
static int call_require(lua_State *L) {
    static const char *const BUILT_IN[] = {"math", "string", "table", "utf8", NULL};
    Loader *loader = lua_touserdata(L, lua_upvalueindex(1));
    const char *module = read_text(L, 1, "the name given to require()");
    if (g_strv_contains(BUILT_IN, module)) {
        lua_getglobal(L, module);
        return 1;
    }
    const char *path = find_module(L, loader, module);
    int known = lua_getfield(L, lua_upvalueindex(3), path);
    if (known == LUA_TLIGHTUSERDATA)
        script_fail(L, "module '%s' requires itself, or failed to load before; break the circle", module);
    if (known != LUA_TNIL)
        return 1;
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, lua_upvalueindex(3), path);
    run_file(L, loader, path, lua_upvalueindex(2), module);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, TRUE);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(3), path);
    return 1;
}

void loader_run_suite(lua_State *L, Loader *loader) {
    library_push_globals(L);
    int globals = lua_gettop(L);
    lua_pushlightuserdata(L, loader);
    lua_pushvalue(L, globals);
    lua_newtable(L);
    lua_pushcclosure(L, call_require, 3);
    lua_setfield(L, globals, "require");
    /* A module that lies among the suites is run like one, and may count on having a name. */
    const char *path = script_of(L)->context.file->path;
    char *module = script_keep(L, g_path_get_basename(path));
    *strchrnul(module, '.') = '\0';
    run_file(L, loader, path, globals, module);
}

static gboolean add_to_digest(void *name, void *contents, void *digest) {
    g_checksum_update(digest, name, (gssize)strlen(name) + 1);
    g_checksum_update(digest, contents, -1);
    return FALSE;
}

char *loader_digest(const Loader *loader) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_tree_foreach(loader->digests, add_to_digest, digest);
    return g_strdup(g_checksum_get_string(digest));
}
