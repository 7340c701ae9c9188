#include "suite/declarations.h"

#include <string.h>

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A comment, a literal or a line may go on after a backslash. */
#define COMMENT "//(?:[^\\\\\\n]++|\\\\.)*+|/\\*.*?\\*/"
#define LITERAL "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
#define DIRECTIVE "#(?:" COMMENT "|" LITERAL "|[^\\\\\\n/\"']++|\\\\.|[^\\n])*+"

/* Returns a copy in which comments and directives are spaces, and literals are quotes. */
static char *mask_text(const char *text) {
    char *mask = g_strdup(text);
    g_autoptr(GRegex) pattern =
        g_regex_new(COMMENT "|" LITERAL "|" DIRECTIVE, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = start; i < end; i++)
            mask[i] = (char)(text[i] == '\n' ? '\n' : strchr("\"'", text[start]) ? '"' : ' ');
    }
    return mask;
}

/* Reads the declaration that starts at `at`, and returns its end. Its name is the last word outside all
 * brackets that comes before any `=` and is no attribute. */
static const char *read_declaration(const char *at, Declaration *found) {
    gboolean has_value = FALSE;
    gboolean is_function = FALSE;
    gboolean says_kernel = FALSE;
    for (int depth = 0; *at;) {
        size_t length = strspn(at, IDENTIFIER);
        if (length && !depth && !has_value && !g_str_has_prefix(at, "__attribute")) {
            says_kernel |= found->name && strcasestr(found->name, "kernel");
            g_free(found->name);
            found->name = g_strndup(at, length);
            is_function = at[length + strspn(at + length, " \t\n")] == '(';
        }
        char sign = *at;
        at += MAX(length, 1);
        has_value |= sign == '=' && !depth;
        depth += strchr("([{", sign) ? 1 : strchr(")]}", sign) && depth ? -1 : 0;
        if (!depth && (sign == ';' || (sign == '}' && is_function && !has_value))) {
            found->is_kernel = says_kernel && sign == '}';
            break;
        }
    }
    return at;
}

static void declaration_clear(void *declaration) {
    g_free(((Declaration *)declaration)->name);
}

static guint count_lines(const char *from, const char *to) {
    guint lines = 0;
    for (; from < to; from++)
        lines += *from == '\n';
    return lines;
}

static GArray *find_in_mask(const char *mask) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_array_set_clear_func(list, declaration_clear);
    guint line = 1;
    for (const char *at = mask; *at;) {
        const char *start = at + strspn(at, " \t\n\v\f");
        Declaration found = {.start = (size_t)(start - mask), .first_line = line + count_lines(at, start)};
        at = read_declaration(start, &found);
        found.end = (size_t)(at - mask);
        line = found.last_line = found.first_line + count_lines(start, at);
        if (found.name)
            g_array_append_val(list, found);
    }
    return list;
}

GArray *declarations_find(const char *text) {
    g_autofree char *mask = mask_text(text);
    return find_in_mask(mask);
}

char *declarations_remove(const char *text, const char *const *names) {
    char *kept = g_strdup(text);
    if (!names)
        return kept;
    g_autofree char *mask = mask_text(text);
    g_autoptr(GArray) all = find_in_mask(mask);
    for (guint i = 0; i < all->len; i++) {
        const Declaration *declaration = &g_array_index(all, Declaration, i);
        if (!g_strv_contains(names, declaration->name))
            continue;
        for (size_t at = declaration->start; at < declaration->end; at++)
            if (!g_ascii_isspace(mask[at]))
                kept[at] = ' ';
    }
    return kept;
}
