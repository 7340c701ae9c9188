#include "init/preamble.h"

#include <string.h>

#include "init/files.h"
#include "init/lua_text.h"

static void add_path(GString *lua, const char *folder, const char *path) {
    g_autofree char *relative = init_file_relative(folder, path);
    add_lua_string(lua, relative);
}

static void add_parts(GString *lua, const char *folder, const KernelFile *file) {
    const char *const *preludes = file->project->preludes;
    g_string_append(lua, *preludes ? "local path = { " : "local path = ");
    for (const char *const *prelude = preludes; *prelude; prelude++) {
        add_path(lua, folder, *prelude);
        g_string_append(lua, ", ");
    }
    add_path(lua, folder, file->path);
    g_string_append(lua, *preludes ? " }\n" : "\n");
}

static void add_defines(GString *lua, const KernelFile *file) {
    const char *name = NULL;
    json_t *value = NULL;
    g_string_append(lua, "  defines = {\n");
    json_object_foreach (file->defines, name, value) {
        add_lua_key(g_string_append(lua, "    "), name);
        add_lua_string(lua, json_string_value(value));
        g_string_append(lua, json_object_get(file->guessed, name) ? ", -- guess: the file needs this macro\n"
                                                                  : ",\n");
    }
    g_string_append(lua, "  },\n");
}

/* The user names a folder from where they stand, and a suite from its own place. One outside the project
 * keeps an absolute path, and one that is not there may lie beside the kernels. */
static gboolean move_include_folder(const GMatchInfo *match, GString *options, gpointer data) {
    const char *folder = ((const char **)data)[0];
    const char *root = ((const char **)data)[1];
    g_autofree char *given = g_match_info_fetch(match, 1);
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    g_autofree char *inside = g_build_filename(path, ".", NULL);
    g_autofree char *from_root = init_file_relative(root, inside);
    gboolean stays = !g_file_test(path, G_FILE_TEST_IS_DIR) ||
                     (g_path_is_absolute(given) && g_str_has_prefix(from_root, "../"));
    g_autofree char *relative = init_file_relative(folder, inside);
    g_autofree char *way = stays ? g_strdup(given) : g_path_get_dirname(relative);
    g_string_append_printf(options, strpbrk(way, " '") ? "-I \"%s\"" : "-I %s", way);
    return FALSE;
}

static void add_options(GString *lua, const char *folder, const Project *project) {
    g_autoptr(GRegex) include =
        g_regex_new("(?<!\\S)-I\\s*(?|\"([^\"]+)\"|'([^']+)'|(\\S+))", G_REGEX_RAW, 0, NULL);
    const char *places[] = {folder, project->request->sides[SIDE_HEAD].tree->root};
    g_autofree char *options =
        g_regex_replace_eval(include, project->options, -1, 0, 0, move_include_folder, (void *)places, NULL);
    add_lua_string(g_string_append(lua, "  options = "), options);
    g_string_append(lua, ",\n");
}

static void add_omissions(GString *lua, const GPtrArray *omissions) {
    for (guint i = 0; i < omissions->len; i++)
        add_lua_string(g_string_append(lua, i ? ", " : "  without = { "),
                       ((const Omission *)omissions->pdata[i])->name);
    g_string_append(lua, " },\n");
}

static void add_struct(GString *lua, const Type *type) {
    g_string_append_printf(lua, "local %s = Struct {\n", type->lua);
    for (guint i = 0; i < type->fields->len; i++) {
        const TypeField *field = &g_array_index(type->fields, TypeField, i);
        g_string_append_printf(lua, "  { \"%s\", %s%s%s },\n", field->name, field->type->lua,
                               field->length ? ", " : "", field->length ? field->length : "");
    }
    g_string_append(lua, "}\n");
}

gboolean preamble_add(GString *lua, const char *folder, const KernelFile *file) {
    add_parts(lua, folder, file);
    g_autoptr(GString) settings = g_string_new(NULL);
    if (json_object_size(file->defines))
        add_defines(settings, file);
    if (file->project->options)
        add_options(settings, folder, file->project);
    if (file->omissions->len)
        add_omissions(settings, file->omissions);
    if (settings->len)
        g_string_append_printf(lua, "local settings = {\n%s}\n", settings->str);
    for (guint i = 0; file->types && i < file->types->all->len; i++)
        if (((const Type *)file->types->all->pdata[i])->fields)
            add_struct(lua, file->types->all->pdata[i]);
    return settings->len > 0;
}
