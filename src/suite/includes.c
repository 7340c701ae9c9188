/* Finds the files that a program may include, without running a preprocessor. */
#include <string.h>

#include "suite/files.h"
#include "suite/source.h"

typedef struct {
    GHashTable *cache;
    const GPtrArray *folders;
    GChecksum *digest;
    GHashTable *headers;
    GPtrArray *sources; /* found so far; the first is the program's own */
    GPtrArray *homes;   /* char *: the folder of each source */
    GHashTable *seen;
} Search;

static void try_file(Search *search, const char *folder, const char *name) {
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    files_note(path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    const Source *source = source_cache_get(search->cache, path, name, NULL);
    if (!source)
        return;
    g_checksum_update(search->digest, (const guchar *)name, (gssize)strlen(name) + 1);
    g_checksum_update(search->digest, (const guchar *)source->digest, -1);
    g_hash_table_insert(search->headers, g_strdup(path), g_strdup(source->digest));
    /* A linked file's own includes are sought beside the link, so it counts once for each folder. */
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *home = files_real_path(parent);
    if (!g_hash_table_add(search->seen, g_strdup_printf("%s %s", source->digest, home)))
        return;
    g_ptr_array_add(search->sources, (void *)source);
    g_ptr_array_add(search->homes, g_steal_pointer(&home));
}

/* Runtimes search in different orders, so every match counts. */
static void try_everywhere(Search *search, const char *home, const char *name) {
    try_file(search, home, name);
    for (guint i = 0; i < search->folders->len; i++)
        try_file(search, search->folders->pdata[i], name);
}

/* Tries each piece of `text` between delimiters that could be a file's name. */
static void try_pieces(Search *search, const char *home, const char *text, const char *delimiters) {
    g_auto(GStrv) pieces = g_strsplit_set(text, delimiters, -1);
    for (char **piece = pieces; *piece; piece++)
        if (strpbrk(*piece, "./"))
            try_everywhere(search, home, *piece);
}

static void try_mentioned(Search *search, const char *home, const char *text) {
    try_pieces(search, home, text, "\"<>\n");
    try_pieces(search, home, text, "\"<>\n\t ()=,\\");
}

static gboolean looks_like_header(const char *name) {
    static const char *const SUFFIXES[] = {".h",   ".hh",  ".hpp", ".cl",  ".clh", ".hcl",
                                           ".ocl", ".inc", ".inl", ".def", NULL};
    const char *suffix = strrchr(name, '.');
    return suffix && g_strv_contains(SUFFIXES, suffix);
}

static void try_all_headers(Search *search, const char *folder) {
    enum { MOST_FOLDERS = 1000 };
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queue, g_strdup(folder));
    for (guint next = 0; next < MIN(queue->len, MOST_FOLDERS); next++) {
        g_autoptr(GPtrArray) names = files_list(queue->pdata[next]);
        for (guint i = 0; i < names->len; i++) {
            g_autofree char *path = g_build_filename(queue->pdata[next], names->pdata[i], NULL);
            if (g_file_test(path, G_FILE_TEST_IS_DIR))
                g_ptr_array_add(queue, g_steal_pointer(&path));
            else if (looks_like_header(names->pdata[i]))
                try_file(search, queue->pdata[next], names->pdata[i]);
        }
    }
}

/* Follows the #include lines of the sources from `first` on, and says whether any is computed. */
static gboolean follow_includes(Search *search, guint first) {
    gboolean is_computed = FALSE;
    for (guint next = first; next < search->sources->len; next++) {
        const Source *source = search->sources->pdata[next];
        for (guint i = 0; i < source->includes->len; i++)
            try_everywhere(search, search->homes->pdata[next], source->includes->pdata[i]);
        is_computed |= source->computes_include;
    }
    return is_computed;
}

/* A macro may name any file that is mentioned anywhere, or paste together the name of any header. */
static void follow_macros(Search *search, const char *options) {
    guint followed = search->sources->len;
    for (guint i = 0; i < search->folders->len; i++)
        try_all_headers(search, search->folders->pdata[i]);
    for (guint next = 0; next < search->sources->len; next++) {
        const Source *source = search->sources->pdata[next];
        const char *home = search->homes->pdata[next];
        try_mentioned(search, home, source->code);
        try_mentioned(search, home, options);
        if (source->computes_include)
            try_all_headers(search, home);
        follow_includes(search, followed);
        followed = search->sources->len;
    }
}

GPtrArray *source_find_includes(GHashTable *cache, const Source *source, const char *options,
                                const GPtrArray *folders, GChecksum *digest, GHashTable *headers) {
    g_autoptr(GPtrArray) homes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {cache, folders, digest, headers, g_ptr_array_new(), homes, seen};
    g_ptr_array_add(search.sources, (void *)source);
    g_ptr_array_add(homes, g_strdup(folders->pdata[0]));
    if (follow_includes(&search, 0) || strstr(options, "-include"))
        follow_macros(&search, options);
    g_ptr_array_remove_index(search.sources, 0);
    return search.sources;
}
