#include "suite/programs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "suite/files.h"
#include "suite/joining.h"
#include "suite/pins.h"
#include "suite/recipe.h"
#include "suite/spirv.h"

struct Programs {
    char *root;
    GHashTable *sources;
    GHashTable *made;         /* from all that decides a program to the Program */
    GHashTable *open_folders; /* from a path to its descriptor */
};

static void program_free(void *data) {
    Program *program = data;
    g_free(program->name);
    g_free(program->defines);
    g_free(program->folder);
    g_free(program->source);
    g_clear_pointer(&program->il, g_bytes_unref);
    g_clear_pointer(&program->linked, g_ptr_array_unref);
    g_free(program->options);
    g_free(program->text);
    g_free(program->digest);
    g_hash_table_unref(program->headers);
    g_ptr_array_unref(program->files);
    g_free(program);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

static void close_folder(void *descriptor) {
    close(*(int *)descriptor);
    g_free(descriptor);
}

Programs *programs_new(const char *root) {
    Programs *programs = g_new(Programs, 1);
    *programs = (Programs){g_strdup(root), source_cache_new(),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, program_free),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_folder)};
    return programs;
}

void programs_free(Programs *programs) {
    g_free(programs->root);
    g_hash_table_unref(programs->sources);
    g_hash_table_unref(programs->made);
    g_hash_table_unref(programs->open_folders);
    g_free(programs);
}

/* PoCL 3.1 finds no folder with a space in its path, however it is quoted, so such a folder is opened and
 * named by its descriptor. One that does not exist gets -1, which is as absent. */
static char *options_for_runtime(Programs *programs, const Recipe *recipe) {
    g_autoptr(GString) options = g_string_new(recipe->options->str);
    for (guint i = 0; i < recipe->quoted->len; i++) {
        g_autofree char *folder = recipe_locate(recipe, recipe->quoted->pdata[i]);
        int *descriptor = g_hash_table_lookup(programs->open_folders, folder);
        if (!descriptor) {
            descriptor = g_new(int, 1);
            *descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
            g_hash_table_insert(programs->open_folders, g_steal_pointer(&folder), descriptor);
        }
        g_autofree char *quoted = g_strdup_printf("-I \"%s\"", (const char *)recipe->quoted->pdata[i]);
        g_autofree char *plain = g_strdup_printf("-I /proc/self/fd/%d", *descriptor);
        g_string_replace(options, quoted, plain, 1);
    }
    return g_utf8_make_valid(options->str, -1);
}

static void add_text(GChecksum *digest, const char *text) {
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static gboolean take_module(Programs *programs, const ProgramRequest *request, Program *program,
                            GChecksum *digest, GError **error) {
    char *path = files_resolve(request->anchor, request->il);
    g_ptr_array_add(program->files, path);
    g_autofree char *name = files_name(programs->root, path);
    program->name = g_utf8_make_valid(name, -1);
    program->il = files_read(path, name, error);
    program->text = program->il ? spirv_words(program->il, name, error) : NULL;
    if (!program->text)
        return FALSE;
    g_autofree char *contents = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, program->il);
    add_text(digest, contents);
    add_text(digest, request->options);
    return TRUE;
}

static gboolean take_linked(Programs *programs, const ProgramRequest *request, Program *program,
                            GChecksum *digest, GString *text, GError **error) {
    program->linked = request->linked && *request->linked ? g_ptr_array_new() : NULL;
    for (guint i = 0; program->linked && request->linked[i]; i++) {
        g_autofree char *location = g_strdup_printf("%s (link %u)", request->location, i + 1);
        ProgramRequest further = {.anchor = request->anchor,
                                  .location = location,
                                  .parts = request->linked[i],
                                  .is_linked = TRUE,
                                  .defines = request->defines,
                                  .options = request->options};
        const Program *linked = programs_get(programs, &further, error);
        if (!linked)
            return FALSE;
        g_ptr_array_add(program->linked, (void *)linked);
        for (guint f = 0; f < linked->files->len; f++)
            g_ptr_array_add(program->files, g_strdup(linked->files->pdata[f]));
        g_string_append(g_string_append_c(text, '\n'), linked->text);
        add_text(digest, linked->digest);
    }
    return TRUE;
}

static gboolean take_sources(Programs *programs, const ProgramRequest *request, const Recipe *recipe,
                             Program *program, GChecksum *digest, GError **error) {
    g_autoptr(Joined) joined = join_parts(request, programs->root, programs->sources, program->files, error);
    if (!joined)
        return FALSE;
    program->name = g_utf8_make_valid(joined->name->str, -1);
    g_autofree char *settings = g_strconcat(recipe->options->str, "\n", recipe->prelude->str, NULL);
    add_text(digest, joined->whole->digest);
    add_text(digest, settings);
    g_autoptr(GPtrArray) includes = source_find_includes(programs->sources, joined->whole, settings,
                                                         recipe->folders, digest, program->headers);
    g_autoptr(GList) headers = g_hash_table_get_keys(program->headers);
    for (const GList *header = headers; header; header = header->next)
        g_ptr_array_add(program->files, g_strdup(header->data));
    g_autoptr(GString) text = g_string_append(g_string_new(recipe->prelude->str), joined->whole->code);
    for (guint i = 0; i < includes->len; i++)
        g_string_append(g_string_append_c(text, '\n'), ((const Source *)includes->pdata[i])->code);
    if (!take_linked(programs, request, program, digest, text, error))
        return FALSE;
    program->text = g_strdup(text->str);
    /* Some compiler caches look at the source alone. The closing comment shows them an edit to a header. */
    g_autofree char *whole =
        g_strconcat(recipe->prelude->str, joined->marked->str, includes->len ? "\n\n// " : NULL,
                    g_checksum_get_string(digest), "\n", NULL);
    program->source = g_utf8_make_valid(whole, -1);
    return TRUE;
}

static Program *make_program(Programs *programs, const ProgramRequest *request, const Recipe *recipe,
                             GError **error) {
    g_autoptr(Program) program = g_new0(Program, 1);
    program->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    program->files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    if (request->il ? !take_module(programs, request, program, digest, error)
                    : !take_sources(programs, request, recipe, program, digest, error))
        return NULL;
    g_autofree char *defines = g_strjoinv(" ", (char **)request->defines);
    program->defines = g_utf8_make_valid(defines, -1);
    program->folder = g_strdup(recipe->folder);
    program->options = options_for_runtime(programs, recipe);
    program->digest = g_strdup(g_checksum_get_string(digest));
    return g_steal_pointer(&program);
}

static void add_parts_to_key(GString *key, const char *anchor, const SourcePart *parts) {
    for (const SourcePart *part = parts; part->file || part->text; part++) {
        g_autofree char *path = part->file ? files_resolve(anchor, part->file) : NULL;
        g_string_append_printf(key, "\1%s\1%s", path ? path : "", path ? "" : part->text);
    }
    g_string_append_c(key, '\2');
}

static char *key_of(const ProgramRequest *request, const Recipe *recipe) {
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d%s\1%s\1%s\1%s", request->is_linked, recipe->folder, recipe->options->str,
                    recipe->prelude->str, request->il ? request->il : "");
    if (request->parts)
        add_parts_to_key(key, request->anchor, request->parts);
    for (const SourcePart *const *linked = request->linked; linked && *linked; linked++)
        add_parts_to_key(key, request->anchor, *linked);
    for (const char *const *name = request->without; name && *name; name++)
        g_string_append_printf(key, "\3%s", *name);
    return g_string_free(key, FALSE);
}

const Program *programs_get(Programs *programs, const ProgramRequest *request, GError **error) {
    g_auto(Recipe) recipe = recipe_for(request);
    g_autofree char *key = key_of(request, &recipe);
    if (g_hash_table_contains(programs->made, key))
        return g_hash_table_lookup(programs->made, key);
    g_autoptr(Program) program = make_program(programs, request, &recipe, error);
    g_autofree char *files = program ? g_strconcat(program->name, " or a file that it includes", NULL) : NULL;
    if (!program || !pins_hold(key, program->digest, files, error))
        return NULL;
    g_hash_table_insert(programs->made, g_steal_pointer(&key), program);
    return g_steal_pointer(&program);
}

gboolean program_is_current(const Program *program, GError **error) {
    if (!program->headers)
        return TRUE;
    GHashTableIter headers;
    g_hash_table_iter_init(&headers, program->headers);
    for (gpointer path = NULL, digest = NULL; g_hash_table_iter_next(&headers, &path, &digest);) {
        g_autoptr(GBytes) bytes = files_read(path, path, NULL);
        g_autofree char *now = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
        if (g_strcmp0(now, digest) != 0)
            return pins_fail(path, error);
    }
    return TRUE;
}

static gboolean has_identifier(const char *text, const char *prefix) {
    for (const char *at = text; *at && (at = strstr(at, prefix)); at++) {
        gboolean starts_word = at == text || !(g_ascii_isalnum(at[-1]) || at[-1] == '_');
        if (starts_word || (at - text >= 2 && at[-2] == '-' && at[-1] == 'D'))
            return TRUE;
    }
    return FALSE;
}

gboolean program_mentions(const Program *program, const char *prefix) {
    return has_identifier(program->text, prefix) || has_identifier(program->options, prefix);
}
