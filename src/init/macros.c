#include "init/macros.h"

#include "init/clues.h"

char *macro_missing(const char *error, const char *text) {
    char *name = clue_capture(
        error, "(?:unknown type name '|undeclared identifier '|error: identifier \")([A-Za-z0-9_]+)['\"]");
    /* A file may also ask for a macro with an #error of its own. */
    g_autofree char *words = clue_capture(error, "\\d: (?:error: )?(.+)");
    g_autofree char *escaped = words ? g_regex_escape_string(words, -1) : NULL;
    return name || !escaped
               ? name
               : clue_capture(text, "#\\s*ifndef\\s+([A-Za-z0-9_]+)\\s*#\\s*error\\s+%s", escaped);
}

static char *guess_type(const char *name) {
    static const char *const BY_BITS[][2] = {{"8", "char"}, {"16", "short"}, {"32", "int"}, {"64", "long"}};
    for (size_t i = 0; i < G_N_ELEMENTS(BY_BITS); i++)
        if (clue_found(name, "^u?int%s_t$", BY_BITS[i][0]))
            return g_strconcat(*name == 'u' ? "u" : "", BY_BITS[i][1], NULL);
    g_autofree char *lanes = clue_capture(name, "[A-Za-z](2|3|4|8|16)$");
    return g_strconcat(clue_named(name, "index|idx|u?int|integer|key|size|count") ? "int" : "float", lanes,
                       NULL);
}

char *macro_guess(const char *name, const char *text) {
    /* The language's own names are missing only where the device or the version lacks them. Nor is a function
     * or the start of a C++ string something that a number can stand for. */
    if (clue_found(name, "^((half|double|float|u?(char|short|int|long))\\d*|atomic_\\w+|memory_(order|scope)"
                         "\\w*|image\\d\\w+_t|CLK_\\w+|pipe)$") ||
        clue_found(text, "\\b%s\"", name))
        return NULL;
    if (clue_found(text, "\\b%s[ \\t]+[A-Za-z_]\\w*\\s*[=;,\\[()]|(global|local|const|constant)\\s+%s\\b",
                   name, name))
        return guess_type(name);
    if (clue_found(name, "[a-z]") || clue_found(text, "\\b%s\\s*\\(", name))
        return NULL;
    if (clue_named(name, "radius|halo|unroll|wpt|per|vec|vector"))
        return g_strdup("2");
    gboolean is_group = clue_named(name, "wg|wgs|group|workgroup|local|threads") && clue_dimensions(text) < 2;
    return g_strdup(clue_named(name, "bins?") ? "256" : is_group ? "64" : "16");
}
