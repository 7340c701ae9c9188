#include "suite/programs.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "suite/files.h"
#include "suite/pins.h"
#include "suite/source.h"

struct Programs {
    char *root;
    GHashTable *sources;
    GHashTable *made;         /* from all that decides a program to the Program */
    GHashTable *open_folders; /* from a path to its descriptor */
};

/* What a request comes to. */
typedef struct {
    char *path; /* NULL for a source given as text */
    char *folder;
    GString *options;
    GString *prelude;   /* defines that go ahead of the source */
    GPtrArray *folders; /* char *: the include path, starting with `folder` */
    GPtrArray *quoted;  /* char *: each -I folder that stands in quotes in `options` */
} Build;

static void build_clear(Build *build) {
    g_free(build->path);
    g_free(build->folder);
    g_string_free(build->options, TRUE);
    g_string_free(build->prelude, TRUE);
    g_ptr_array_unref(build->folders);
    g_ptr_array_unref(build->quoted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Build, build_clear)

static void program_free(void *data) {
    Program *program = data;
    g_free(program->name);
    g_free(program->defines);
    g_free(program->folder);
    g_free(program->source);
    g_free(program->options);
    g_free(program->text);
    g_free(program->digest);
    g_hash_table_unref(program->headers);
    g_free(program);
}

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

static char *existing_parent(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : existing_parent(folder);
}

/* Runtimes disagree on quoting, so only a define that needs none travels as an option. */
static void add_define(Build *build, const char *define) {
    size_t name_length = strcspn(define, "=");
    const char *value = define + name_length + 1;
    if (*value && !define[strspn(define, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_=.+-")]) {
        g_string_append_printf(build->options, "-D%s ", define);
        return;
    }
    g_autofree char *one_line = g_strdelimit(g_strdup(value), "\r\n", ' ');
    g_string_append_printf(build->prelude, "#define %.*s %s\n", (int)name_length, define, one_line);
}

/* The way from one existing folder to another. */
static char *path_between(const char *from, const char *to) {
    g_autofree char *start = files_real_path(from);
    g_autofree char *end = files_real_path(to);
    g_auto(GStrv) ups = g_strsplit(start, "/", -1);
    g_auto(GStrv) downs = g_strsplit(end, "/", -1);
    size_t shared = 0;
    while (ups[shared] && g_strcmp0(ups[shared], downs[shared]) == 0)
        shared++;
    g_autoptr(GString) way = g_string_new(".");
    for (char **up = ups + shared; *up && **up; up++)
        g_string_append(way, "/..");
    for (char **down = downs + shared; *down; down++)
        g_string_append_printf(way, "/%s", *down);
    return g_strdup(way->len > 2 ? way->str + 2 : ".");
}

static char *seen_from_build(const Build *build, const char *way) {
    return g_path_is_absolute(way) ? g_strdup(way) : g_build_filename(build->folder, way, NULL);
}

/* Like every path, it is relative to the suite file; one that is not there is left to the kernel's folder. */
static void add_include_folder(Build *build, const char *anchor, const char *given) {
    g_autofree char *path = files_resolve(anchor, given);
    gboolean is_beside_suite = !g_path_is_absolute(given) && g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *way = is_beside_suite ? path_between(build->folder, path) : g_strdup(given);
    const char *quote = strchr(way, ' ') ? "\"" : "";
    g_string_append_printf(build->options, "-I %s%s%s ", quote, way, quote);
    g_ptr_array_add(build->folders, seen_from_build(build, way));
    if (*quote)
        g_ptr_array_add(build->quoted, g_steal_pointer(&way));
}

/* Moves past the next word, in which quotes hold spaces, and returns it without them. */
static char *take_word(const char **text) {
    GString *word = g_string_new(NULL);
    char quote = 0;
    for (; **text && (quote || !g_ascii_isspace(**text)); ++*text) {
        if (quote ? **text == quote : **text == '"' || **text == '\'')
            quote = (char)(quote ? 0 : **text);
        else
            g_string_append_c(word, **text);
    }
    return g_string_free(word, FALSE);
}

static void add_options(Build *build, const char *anchor, const char *options) {
    static const char SPACE[] = " \t\n\v\f\r";
    while (*(options += strspn(options, SPACE))) {
        gboolean is_folder = strncmp(options, "-I", 2) == 0;
        if (is_folder)
            options += 2 + strspn(options + 2, SPACE);
        const char *start = options;
        g_autofree char *word = take_word(&options);
        if (!is_folder)
            g_string_append_c(g_string_append_len(build->options, start, options - start), ' ');
        else if (*word)
            add_include_folder(build, anchor, word);
    }
}

static Build prepare_build(const ProgramRequest *request) {
    Build build = {.path = request->file ? files_resolve(request->anchor, request->file) : NULL,
                   .options = g_string_new(NULL),
                   .prelude = g_string_new(NULL),
                   .folders = g_ptr_array_new_with_free_func(g_free),
                   .quoted = g_ptr_array_new_with_free_func(g_free)};
    build.folder = existing_parent(build.path ? build.path : request->anchor);
    g_ptr_array_add(build.folders, g_strdup(build.folder));
    for (const char *const *define = request->defines; *define; define++)
        add_define(&build, *define);
    add_options(&build, request->anchor, request->options);
    if (build.path && g_file_test(build.path, G_FILE_TEST_IS_SYMLINK)) {
        /* Its headers may lie beside the file that it links to. */
        g_autofree char *target = files_real_path(build.path);
        add_include_folder(&build, target, ".");
    }
    g_string_append(build.options, strstr(request->options, "-cl-std=") ? "-I ." : "-I . -cl-std=CL1.2");
    if (build.prelude->len > 0)
        g_string_append(build.prelude, "#line 1\n");
    return build;
}

/* PoCL 3.1 finds no folder with a space in its path, however it is quoted, so such a folder is opened and
 * named by its descriptor. One that does not exist gets -1, which is as absent. */
static char *options_for_runtime(Programs *programs, const Build *build) {
    g_autoptr(GString) options = g_string_new(build->options->str);
    for (guint i = 0; i < build->quoted->len; i++) {
        g_autofree char *folder = seen_from_build(build, build->quoted->pdata[i]);
        int *descriptor = g_hash_table_lookup(programs->open_folders, folder);
        if (!descriptor) {
            descriptor = g_new(int, 1);
            *descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
            g_hash_table_insert(programs->open_folders, g_steal_pointer(&folder), descriptor);
        }
        g_autofree char *quoted = g_strdup_printf("-I \"%s\"", (const char *)build->quoted->pdata[i]);
        g_autofree char *plain = g_strdup_printf("-I /proc/self/fd/%d", *descriptor);
        g_string_replace(options, quoted, plain, 1);
    }
    return g_utf8_make_valid(options->str, -1);
}

static Program *make_program(Programs *programs, const Build *build, const Source *source) {
    g_autofree char *settings = g_strconcat(build->options->str, "\n", build->prelude->str, NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(digest, (const guchar *)source->digest, -1);
    g_checksum_update(digest, (const guchar *)settings, (gssize)strlen(settings) + 1);
    GHashTable *headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) includes =
        source_find_includes(programs->sources, source, settings, build->folders, digest, headers);
    GString *text = g_string_append(g_string_new(build->prelude->str), source->code);
    for (guint i = 0; i < includes->len; i++)
        g_string_append(g_string_append_c(text, '\n'), ((const Source *)includes->pdata[i])->code);

    Program *program = g_new0(Program, 1);
    program->headers = headers;
    program->folder = g_strdup(build->folder);
    program->options = options_for_runtime(programs, build);
    program->text = g_string_free(text, FALSE);
    program->digest = g_strdup(g_checksum_get_string(digest));
    /* Some compiler caches look at the source alone. The closing comment shows them an edit to a header. */
    g_autofree char *whole = g_strconcat(build->prelude->str, source->clean, includes->len ? "\n\n// " : NULL,
                                         program->digest, "\n", NULL);
    program->source = g_utf8_make_valid(whole, -1);
    return program;
}

const Program *programs_get(Programs *programs, const ProgramRequest *request, GError **error) {
    g_auto(Build) build = prepare_build(request);
    g_autofree char *key = g_strjoin("\1", build.folder, build.options->str, build.prelude->str,
                                     build.path ? build.path : "", request->text, NULL);
    Program *program = g_hash_table_lookup(programs->made, key);
    if (program)
        return program;
    g_autofree char *name = build.path ? files_name(programs->root, build.path) : g_strdup(request->location);
    g_autoptr(Source) given = build.path ? NULL : source_new(request->text, strlen(request->text));
    const Source *source = given ? given : source_cache_get(programs->sources, build.path, name, error);
    if (!source)
        return NULL;
    program = make_program(programs, &build, source);
    g_autofree char *defines = g_strjoinv(" ", (char **)request->defines);
    program->defines = g_utf8_make_valid(defines, -1);
    program->name = g_utf8_make_valid(name, -1);
    g_autofree char *files = g_strconcat(program->name, " or a file that it includes", NULL);
    if (!pins_hold(key, program->digest, files, error)) {
        program_free(program);
        return NULL;
    }
    g_hash_table_insert(programs->made, g_steal_pointer(&key), program);
    return program;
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
