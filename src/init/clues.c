#include "init/clues.h"

#include <stdlib.h>
#include <string.h>

char *clue_capture(const char *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *pattern = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex || !g_regex_match(regex, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, g_match_info_get_match_count(match) > 1);
}

gboolean clue_release(char *capture) {
    g_autofree char *owned = capture;
    return owned != NULL;
}

gboolean clue_named(const char *identifier, const char *words) {
    return clue_found(identifier, "(^|_|(?<=[a-z])(?=[A-Z]))(?i:%s)($|_|\\d|(?<=[a-z])(?=[A-Z]))", words);
}

char *clue_body(const char *text, const char *kernel) {
    g_autofree char *rest = clue_capture(text, "(?s)\\b%s\\s*\\([^;{}]*(\\{.*)", kernel);
    /* A macro may paste the name together, as in add_##T. */
    for (int start = (int)strlen(kernel) - 1; !rest && start > 0; start--)
        rest = clue_capture(text, "(?s)\\bvoid\\s+%.*s\\s*##[^;{}]*(\\{.*)", start, kernel);
    if (!rest)
        return g_strdup(text);
    size_t length = 1;
    for (int depth = 1; rest[length] && depth > 0; length++)
        depth += (rest[length] == '{') - (rest[length] == '}');
    return g_strndup(rest, length);
}

guint clue_dimensions(const char *code) {
    guint dimensions = 3;
    while (dimensions && !clue_found(code, "get_(global|local|group)_id\\s*\\(\\s*%u", dimensions - 1))
        dimensions--;
    return dimensions;
}

static size_t value_of(const char *text, const char *word) {
    g_autofree char *defined = clue_capture(text, "#\\s*define\\s+%s[ \\t(]+(\\d+)", word);
    return strtoul(defined ? defined : word, NULL, 10);
}

size_t clue_group_side(const char *text, const char *body) {
    static const char *const PATTERNS[] = {
        "\\b([A-Z_]*(?:WG|GROUP|LOCAL|BLOCK|TILE|THREADS)[A-Z_]*|TS|BS)\\b(?<!FENCE)",
        "(?:\\b|__)local\\s[^;=*\\[]*\\[[^];A-Z]*([A-Z]\\w*)",
        "(?:\\b|__)local\\s[^;=*\\[]*\\[\\s*(\\d+)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        g_autofree char *word = clue_capture(body, "%s", PATTERNS[i]);
        size_t side = word ? value_of(text, word) : 0;
        /* A literal such as 18 is usually a power of two and a halo. */
        if (side > 1)
            return g_ascii_isdigit(*word) ? (size_t)1 << (g_bit_storage(side) - 1) : side;
    }
    return 0;
}

char *clue_fields(const char *text, const char *type_name) {
    const char *space = strrchr(type_name, ' ');
    const char *name = space ? space + 1 : type_name;
    char *fields = clue_capture(text, "struct\\s*\\w*\\s*\\{([^{}]*)\\}\\s*%s\\s*;", name);
    return fields ? fields : clue_capture(text, "struct\\s+%s\\s*\\{([^{}]*)\\}", name);
}

char *clue_definition(const char *text, const char *macro) {
    char *value = clue_capture(text, "#[ \\t]*define[ \\t]+%s[ \\t]+([^\\n]+)", macro);
    return value ? g_strstrip(value) : NULL;
}
