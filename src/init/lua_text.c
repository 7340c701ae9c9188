#include "init/lua_text.h"

#include <string.h>

#include "init/clues.h"

#define KEYWORDS                                                                                             \
    "and|break|do|else|elseif|end|false|for|function|goto|if|in|local|nil|not|or|repeat|return|then|true|"   \
    "until|while"

void add_lua_string(GString *lua, const char *text) {
    gboolean is_utf8 = g_utf8_validate(text, -1, NULL);
    g_string_append_c(lua, '"');
    for (; *text; text++) {
        if (g_ascii_iscntrl(*text) || (!is_utf8 && (guchar)*text > 127))
            g_string_append_printf(lua, "\\%03u", (guchar)*text);
        else
            g_string_append_printf(lua, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    }
    g_string_append_c(lua, '"');
}

void add_lua_comment(GString *lua, const char *text) {
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(lua, "-- %s\n", *line);
}

void add_lua_key(GString *lua, const char *key) {
    if (clue_found(key, "^(?!(" KEYWORDS ")$)[A-Za-z_]\\w*$")) {
        g_string_append(lua, key);
    } else {
        add_lua_string(g_string_append_c(lua, '['), key);
        g_string_append_c(lua, ']');
    }
    g_string_append(lua, " = ");
}

/* A variable cannot take the name of a keyword, or of anything that a case uses. */
char *lua_variable_for(const char *name) {
    gboolean is_reserved = clue_found(
        name, "^(" KEYWORDS "|n|i|path|settings|input|output|inout|launch|expect|verify|throughput|"
              "random|iota|bytes|string|local_memory|sampler|benchmark|Vector|Struct|Image\\w+|"
              "U?Int\\d+|Float\\d+|_ENV)_*$");
    return g_strcanon(g_strconcat(name, is_reserved ? "_" : "", NULL),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}
