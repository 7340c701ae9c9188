#include "suite/declarations.h"

#include <string.h>

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A comment, a literal or a line may go on after a backslash. */
#define COMMENT "//(?:[^\\\\\\n]++|\\\\.)*+|/\\*.*?\\*/"
#define LITERAL "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
/* A loop's pragma is part of its function, and no directive that could stay without it. */
#define DIRECTIVE                                                                                            \
    "#(?!\\s*pragma\\s+(?:(?:no)?unroll|clang loop))[ \\t]*(\\w*)(?:" COMMENT "|" LITERAL                    \
    "|[^\\\\\\n/\"']++|\\\\.|[^\\n])*+"

/* These stand for the conditional directives in a mask. A cleaned text has no use for them. */
#define MARKS "\1\2\3"
enum { MARK_IF = 1, MARK_ELSE, MARK_END };
#define BLANKS " \t\n\v\f" MARKS

/* Returns a copy in which comments and directives are blank, and literals are quotes. */
static char *mask_text(const char *text) {
    char *mask = g_strdup(text);
    g_autoptr(GRegex) pattern =
        g_regex_new(COMMENT "|" LITERAL "|" DIRECTIVE, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        for (int i = start; i < end; i++)
            mask[i] = (char)(text[i] == '\n' ? '\n' : strchr("\"'", text[start]) ? '"' : ' ');
        g_autofree char *word = g_match_info_fetch(match, 1);
        if (word && *word)
            mask[start] = (char)(g_str_has_prefix(word, "if")   ? MARK_IF
                                 : g_str_has_prefix(word, "el") ? MARK_ELSE
                                 : g_str_equal(word, "endif")   ? MARK_END
                                                                : ' ');
    }
    return mask;
}

/* Each branch of a conditional starts at the depth of its #if, so that two may each open one brace. */
static int depth_after(char sign, int depth, GQueue *at_ifs) {
    if (sign == MARK_IF)
        g_queue_push_head(at_ifs, GINT_TO_POINTER(depth));
    if (sign == MARK_END)
        g_queue_pop_head(at_ifs);
    if (sign == MARK_ELSE)
        return GPOINTER_TO_INT(g_queue_peek_head(at_ifs));
    return strchr("([{", sign) ? depth + 1 : strchr(")]}", sign) && depth ? depth - 1 : depth;
}

/* Reads the declaration that starts at `at`, and returns its end. Its name is the last word outside all
 * brackets that comes before any `=` and is no attribute. */
static const char *read_declaration(const char *at, Declaration *found) {
    gboolean has_value = FALSE;
    gboolean is_function = FALSE;
    gboolean says_kernel = FALSE;
    g_autoptr(GQueue) at_ifs = g_queue_new();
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
        depth = depth_after(sign, depth, at_ifs);
        if (!depth && (sign == ';' || (sign == '}' && is_function && !has_value))) {
            found->is_kernel = says_kernel && sign == '}';
            break;
        }
    }
    return at;
}

/* Reads a call such as `MAKE_KERNEL(float)`, which needs no semicolon, and returns its end; else NULL. The
 * macro must have braces, since one without may be an attribute of what follows. The whole call is the name.
 */
static const char *read_instance(const char *text, const char *at, Declaration *found) {
    size_t length = strspn(at, IDENTIFIER);
    if (!length || at[length + strspn(at + length, " ")] != '(')
        return NULL;
    g_autofree char *definition =
        g_strdup_printf("define\\s+%.*s\\((?:[^\\\\\\n{]++|\\\\.)*+\\{", (int)length, at);
    if (!g_regex_match_simple(definition, text, G_REGEX_RAW | G_REGEX_DOTALL, 0))
        return NULL;
    const char *end = strchr(at, '(') + 1;
    for (int depth = 1; *end && depth; end++)
        depth += (*end == '(') - (*end == ')');
    found->name = g_strdelimit(g_strndup(at, (size_t)(end - at)), BLANKS, ' ');
    return end;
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

static GArray *find_in_mask(const char *text, const char *mask) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Declaration));
    g_array_set_clear_func(list, declaration_clear);
    guint line = 1;
    for (const char *at = mask; *at;) {
        const char *start = at + strspn(at, BLANKS);
        Declaration found = {.start = (size_t)(start - mask), .first_line = line + count_lines(at, start)};
        at = read_instance(text, start, &found);
        at = at ? at : read_declaration(start, &found);
        found.end = (size_t)(at - mask);
        line = found.last_line = found.first_line + count_lines(start, at);
        if (found.name)
            g_array_append_val(list, found);
    }
    return list;
}

GArray *declarations_find(const char *text) {
    g_autofree char *mask = mask_text(text);
    return find_in_mask(text, mask);
}

char *declarations_remove(const char *text, const char *const *names) {
    char *kept = g_strdup(text);
    if (!names)
        return kept;
    g_autofree char *mask = mask_text(text);
    g_autoptr(GArray) all = find_in_mask(text, mask);
    for (guint i = 0; i < all->len; i++) {
        const Declaration *declaration = &g_array_index(all, Declaration, i);
        if (!g_strv_contains(names, declaration->name))
            continue;
        for (size_t at = declaration->start; at < declaration->end; at++)
            if (!strchr(BLANKS, mask[at]))
                kept[at] = ' ';
    }
    return kept;
}
