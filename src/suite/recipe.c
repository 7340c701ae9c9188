#include "suite/recipe.h"

#include <string.h>

#include "suite/files.h"

void recipe_clear(Recipe *recipe) {
    g_free(recipe->folder);
    g_string_free(recipe->options, TRUE);
    g_string_free(recipe->prelude, TRUE);
    g_ptr_array_unref(recipe->folders);
    g_ptr_array_unref(recipe->quoted);
}

static char *existing_parent(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : existing_parent(folder);
}

/* Runtimes disagree on quoting, so only a define that needs none travels as an option. */
static void add_define(Recipe *recipe, const char *define) {
    size_t name_length = strcspn(define, "=");
    const char *value = define + name_length + 1;
    if (*value && !define[strspn(define, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_=.+-")]) {
        g_string_append_printf(recipe->options, "-D%s ", define);
        return;
    }
    g_autofree char *one_line = g_strdelimit(g_strdup(value), "\r\n", ' ');
    g_string_append_printf(recipe->prelude, "#define %.*s %s\n", (int)name_length, define, one_line);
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

char *recipe_locate(const Recipe *recipe, const char *way) {
    return g_path_is_absolute(way) ? g_strdup(way) : g_build_filename(recipe->folder, way, NULL);
}

/* Like every path, it is relative to the suite file; one that is not there is left to the kernel's folder. */
static void add_include_folder(Recipe *recipe, const char *anchor, const char *given) {
    g_autofree char *path = files_resolve(anchor, given);
    gboolean is_beside_suite = !g_path_is_absolute(given) && g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *way = is_beside_suite ? path_between(recipe->folder, path) : g_strdup(given);
    const char *quote = strchr(way, ' ') ? "\"" : "";
    g_string_append_printf(recipe->options, "-I %s%s%s ", quote, way, quote);
    g_ptr_array_add(recipe->folders, recipe_locate(recipe, way));
    if (*quote)
        g_ptr_array_add(recipe->quoted, g_steal_pointer(&way));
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

static void add_options(Recipe *recipe, const char *anchor, const char *options) {
    static const char SPACE[] = " \t\n\v\f\r";
    while (*(options += strspn(options, SPACE))) {
        gboolean is_folder = strncmp(options, "-I", 2) == 0;
        if (is_folder)
            options += 2 + strspn(options + 2, SPACE);
        const char *start = options;
        g_autofree char *word = take_word(&options);
        if (!is_folder)
            g_string_append_c(g_string_append_len(recipe->options, start, options - start), ' ');
        else if (*word)
            add_include_folder(recipe, anchor, word);
    }
}

static char *build_folder(const ProgramRequest *request) {
    const SourcePart *part = request->parts;
    while (part && part->text)
        part++;
    g_autofree char *path = part && part->file ? files_resolve(request->anchor, part->file) : NULL;
    return existing_parent(path ? path : request->anchor);
}

/* A part's headers lie beside it or, where it is a link, perhaps beside the file that it links to. */
static void add_own_folders(Recipe *recipe, const char *path) {
    g_autofree char *home = existing_parent(path);
    if (!g_ptr_array_find_with_equal_func(recipe->folders, home, g_str_equal, NULL))
        add_include_folder(recipe, path, ".");
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
        g_autofree char *target = files_real_path(path);
        add_include_folder(recipe, target, ".");
    }
}

Recipe recipe_for(const ProgramRequest *request) {
    Recipe recipe = {build_folder(request), g_string_new(NULL), g_string_new(NULL),
                     g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(recipe.folders, g_strdup(recipe.folder));
    for (const char *const *define = request->defines; *define; define++)
        add_define(&recipe, *define);
    add_options(&recipe, request->anchor, request->options);
    for (const SourcePart *part = request->parts; part && (part->file || part->text); part++) {
        g_autofree char *path = part->file ? files_resolve(request->anchor, part->file) : NULL;
        if (path)
            add_own_folders(&recipe, path);
    }
    g_string_append(recipe.options, request->il ? "" : "-I .");
    if (recipe.prelude->len > 0)
        g_string_append(recipe.prelude, "#line 1\n");
    return recipe;
}
