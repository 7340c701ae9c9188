#include "catalog/mentions.h"

#include <string.h>

#include "suite/files.h"

/* Comments and strings are matched only to be passed over. A call has a `path` if that is one plain string.
 */
static const char TOKENS[] =
    "(?:--)?\\[(?<level>=*)\\[.*?\\]\\k<level>\\]|--[^\\n]*|"
    "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|"
    "\\b(?<call>read|require)\\b(?:\\s*(?<open>\\()?\\s*[\"'](?<path>[^\"'\\\\]+)[\"'](?(<open>)\\s*\\)))?";

typedef struct {
    const GPtrArray *suites; /* SuiteFile */
    GHashTable *scripts;     /* the paths of the Lua files that were run */
    GChecksum *digest;
} Scan;

/* One that was not may be required by a callback. */
static gboolean was_run(const Scan *scan, const char *module) {
    if (g_strv_contains((const char *const[]){"math", "string", "table", "utf8", NULL}, module))
        return TRUE;
    g_autofree char *stem = g_strdelimit(g_strdup(module), strchr(module, '/') ? "" : ".", '/');
    g_autofree char *file = g_strconcat("./", stem, ".lua", NULL);
    g_autofree char *package = g_strconcat("./", stem, "/init.lua", NULL);
    gboolean found = FALSE;
    for (guint i = 0; !found && i < scan->suites->len; i++) {
        const SuiteFile *suite = scan->suites->pdata[i];
        g_autofree char *as_file = files_resolve(suite->path, file);
        g_autofree char *as_package = files_resolve(suite->path, package);
        found =
            g_hash_table_contains(scan->scripts, as_file) || g_hash_table_contains(scan->scripts, as_package);
    }
    return found;
}

/* A module's paths start from whichever suite file required it. */
static void add_file(const Scan *scan, const char *named) {
    for (guint i = 0; i < scan->suites->len; i++) {
        g_autofree char *path = files_resolve(((const SuiteFile *)scan->suites->pdata[i])->home, named);
        g_autoptr(GBytes) contents = files_read(path, named, NULL);
        g_autofree char *sum = contents ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents) : NULL;
        g_checksum_update(scan->digest, (const guchar *)(sum ? sum : "none"), -1);
    }
}

static gboolean scan_script(const Scan *scan, const char *script, GHashTable *named) {
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_get_contents(script, &text, &size, NULL))
        return TRUE;
    g_autoptr(GRegex) tokens = g_regex_new(TOKENS, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) token = NULL;
    g_autoptr(GError) failure = NULL;
    for (gboolean more = g_regex_match_full(tokens, text, (gssize)size, 0, 0, &token, &failure); more;
         more = g_match_info_next(token, &failure)) {
        g_autofree char *call = g_match_info_fetch_named(token, "call");
        g_autofree char *path = g_match_info_fetch_named(token, "path");
        if (!call || !*call)
            continue;
        if (!path || !*path || (g_str_equal(call, "require") && !was_run(scan, path)))
            return FALSE;
        if (g_str_equal(call, "read"))
            g_hash_table_add(named, g_steal_pointer(&path));
    }
    return !failure;
}

char *mentions_digest(const SuiteSource *source, GHashTable *watched) {
    g_autoptr(GPtrArray) suites = files_find(source);
    g_autoptr(GHashTable) scripts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    Scan scan = {suites, scripts, digest};
    GHashTableIter iter;
    gpointer path = NULL;
    for (g_hash_table_iter_init(&iter, watched); g_hash_table_iter_next(&iter, &path, NULL);)
        if (g_str_has_suffix(path, ".lua"))
            g_hash_table_add(scripts, path);
    for (guint i = 0; i < suites->len; i++)
        g_hash_table_add(scripts, ((const SuiteFile *)suites->pdata[i])->path);
    for (g_hash_table_iter_init(&iter, scripts); g_hash_table_iter_next(&iter, &path, NULL);)
        if (!scan_script(&scan, path, named))
            return NULL;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(named), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        add_file(&scan, name->data);
    return g_strdup(g_checksum_get_string(digest));
}
