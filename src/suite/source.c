#include "suite/source.h"

#include <string.h>

#include "suite/files.h"
#include "support/error.h"

static GString *replace_all(const char *text, const char *old, const char *new) {
    GString *result = g_string_new(NULL);
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        g_string_append(g_string_append_len(result, text, found - text), new);
    return g_string_append(result, text);
}

/* A file that C++ includes as a string has its code between R"( and )", with only comments around that. */
static char *unwrap_raw_strings(const char *text) {
    GString *plain = g_string_new(NULL);
    g_autoptr(GRegex) opening = strstr(text, "R\"")
                                    ? g_regex_new("^((?:\\s++|//[^\\n]*+|/\\*.*?\\*/)*+)R\"(\\w*)\\(",
                                                  G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL)
                                    : NULL;
    while (opening) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(opening, text, 0, &match))
            break;
        g_autofree char *before = g_match_info_fetch(match, 1);
        g_autofree char *tag = g_match_info_fetch(match, 2);
        g_autofree char *closing = g_strconcat(")", tag, "\"", NULL);
        const char *start = strchr(text + strlen(before), '(') + 1;
        const char *end = strstr(start, closing);
        if (!end)
            break;
        g_string_append_len(g_string_append(plain, before), start, end - start);
        text = end + strlen(closing);
    }
    return g_string_free(g_string_append(plain, text), FALSE);
}

static char *clean_text(const char *bytes, size_t size) {
    g_autofree char *valid = g_utf8_make_valid(size ? bytes : "", (gssize)size);
    g_autoptr(GString) unmarked = replace_all(valid, "\xef\xbb\xbf", "");
    g_autoptr(GString) lines = replace_all(unmarked->str, "\r\n", "\n");
    return unwrap_raw_strings(g_strdelimit(lines->str, "\r", '\n'));
}

/* Returns the length of the string or character constant at `text`, which ends within its line. */
static size_t literal_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

static char *strip_comments(const char *clean) {
    g_autoptr(GString) joined = replace_all(clean, "\\\n", "");
    GString *code = g_string_sized_new(joined->len);
    for (const char *at = joined->str; *at;) {
        if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchr(at, '\0');
            g_string_append_c(code, ' ');
        } else {
            size_t length = *at == '"' || *at == '\'' ? literal_length(at) : 1 + strcspn(at + 1, "/\"'");
            g_string_append_len(code, at, (gssize)length);
            at += length;
        }
    }
    return g_string_free(code, FALSE);
}

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t\f\v");
}

static void scan_line(Source *source, const char *line) {
    line = skip_blanks(line);
    if (*line != '#')
        return;
    line = skip_blanks(line + 1);
    if (strncmp(line, "include", strlen("include")) != 0 && strncmp(line, "import", strlen("import")) != 0)
        return;
    line = skip_blanks(line + strspn(line, G_CSET_a_2_z "_"));
    if (*line == '"' || *line == '<')
        g_ptr_array_add(source->includes,
                        g_strndup(line + 1, strcspn(line + 1, *line == '"' ? "\"\n" : ">\n")));
    else
        source->computes_include = TRUE;
}

Source *source_new(const char *bytes, size_t size) {
    Source *source = g_new0(Source, 1);
    source->clean = clean_text(bytes, size);
    source->code = strip_comments(source->clean);
    source->digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size);
    source->includes = g_ptr_array_new_with_free_func(g_free);
    for (const char *line = source->code; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        scan_line(source, line);
    }
    return source;
}

void source_free(Source *source) {
    g_free(source->clean);
    g_free(source->code);
    g_free(source->digest);
    g_ptr_array_unref(source->includes);
    g_free(source);
}

GHashTable *source_cache_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)source_free);
}

const Source *source_cache_get(GHashTable *cache, const char *path, const char *name, GError **error) {
    g_autofree char *real = files_real_path(path);
    Source *source = g_hash_table_lookup(cache, real);
    if (source)
        return source;
    g_autoptr(GBytes) bytes = files_read(path, name, error);
    if (!bytes)
        return NULL;
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (files_is_utf16(text, size))
        return fail_null(error, "%s is in UTF-16; save it as UTF-8", name);
    source = source_new(text, size);
    g_hash_table_insert(cache, g_steal_pointer(&real), source);
    return source;
}
