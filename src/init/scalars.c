#include "init/scalars.h"

#include <string.h>

#include "init/clues.h"
#include "init/lua_text.h"

static const char *value_by_name(const char *name) {
    static const char *const BY_NAME[][2] = {
        {"[a-z]?off(s|sets?)?[a-z]?|start|begin|first|base|origin|left|top", "0"},
        {"n?bins?|buckets", "256"},
        {"(max|n)?iter(ation)?s?|n?steps|rounds|repeats|reps", "8"},
        {"border|margin", "4"},
        {"filter|mask|kernel|ksize|window|taps|channels", "3"},
        {"radius|halo|shift|stage|pass|seed|inc[xy]?", "1"},
        {"[nmwh]|n[xyzijk]|num|count|total|size[xyz]?|len|length|i?width|i?height|wd|ht|depth|n?rows|n?cols|"
         "columns|dims?|pitch|ld[abc]|n?elem(ent)?s",
         "n"},
    };
    if (clue_found(name, "(?i)^(block|group|local|wg)_?(size|dim)$"))
        return GROUP_SIDE;
    for (size_t i = 0; i < G_N_ELEMENTS(BY_NAME); i++)
        if (clue_named(name, BY_NAME[i][0]))
            return BY_NAME[i][1];
    return NULL;
}

/* It is a bound, or a row's pitch as in y * step + x. */
static gboolean is_used_as_size(const char *name, const char *body) {
    return clue_found(body, "[^<](<|>=)\\s*(\\w+(\\.|->))?%s\\b", name) ||
           clue_found(body,
                      "(\\[|\\bint\\s+\\w+\\s*=)\\s*(\\w+\\s*\\*\\s*%s|%s\\s*\\*\\s*\\w+)\\s*\\+\\s*[A-Za-z]"
                      "|\\bmad24\\s*\\([^,]*,\\s*%s\\b",
                      name, name, name);
}

/* Strides come as a numbered row of factors. Those called `nb` count bytes. */
static gboolean is_stride(const char *name, const char *body) {
    return clue_found(name, "(?i)((offset|stride)_?[0-9xyz]|^nb\\d+)$") &&
           clue_found(body, "\\w\\s*\\*\\s*%s\\b|\\b%s\\s*\\*", name, name);
}

/* They are those of a cube with the side n. A row may start at 0 or at 1, unless it counts bytes. */
static void add_stride(GString *lua, const Guess *guess, const char *name) {
    guint earlier = 0;
    for (guint i = 0; i < guess->slots->len; i++)
        earlier += is_stride(guess_slot(guess, i)->name, guess->body) != FALSE;
    gboolean is_bytes = g_str_has_prefix(name, "nb");
    guint power = is_bytes ? MIN((guint)(name[strlen(name) - 1] - '0'), 3) : earlier % 3;
    g_string_append(lua, is_bytes ? "4" : power ? "n" : "1");
    for (guint factor = !is_bytes; factor < power; factor++)
        g_string_append(lua, " * n");
}

/* Equal floats often make a range empty, so in the alternatives they rise from one parameter to the next. */
static void add_number(GString *lua, const Guess *guess, const char *name, ElementType type) {
    static const char *const SMALL[GUESS_ALTERNATIVES] = {"1", "2", "0"};
    const char *by_name = ELEMENTS[type].size > 1 ? value_by_name(name) : NULL;
    if (ELEMENTS[type].is_float)
        g_string_append_printf(lua, "%g", guess->alternative ? 1 + guess->slots->len / 8.0 : 0.5);
    /* This counts bytes, and any other number of them could misalign the pointer. */
    else if (clue_found(guess->body, "char\\s*\\*\\s*\\)\\s*\\w+\\s*\\+\\s*%s\\s*[);]", name))
        g_string_append(lua, "0");
    else if (ELEMENTS[type].size >= 4 && is_stride(name, guess->body))
        add_stride(lua, guess, name);
    else if (by_name)
        g_string_append(lua, by_name);
    else if (ELEMENTS[type].size > 1 && guess->alternative != 1 && is_used_as_size(name, guess->body))
        g_string_append(lua, "n");
    else
        g_string_append(lua, SMALL[guess->alternative]);
}

/* One number or fill serves all of a vector or an array. */
static void add_value(GString *lua, const Guess *guess, const TypeField *it, gboolean is_fill) {
    const GArray *fields = it->type->fields;
    gboolean is_float = ELEMENTS[it->type->element].is_float;
    if (fields && !it->length) {
        for (guint i = 0; i < fields->len; i++) {
            add_lua_key(g_string_append(lua, i ? ", " : "{ "), g_array_index(fields, TypeField, i).name);
            add_value(lua, guess, &g_array_index(fields, TypeField, i), is_fill);
        }
        g_string_append(lua, " }");
    } else if (is_fill && (is_float || it->length)) {
        g_string_append(lua, is_float || fields ? "random(0, 1)" : "random(1, 100)");
    } else {
        add_number(lua, guess, it->name, it->type->element);
    }
}

char *scalar_guess(const Guess *guess, const Slot *slot) {
    gboolean is_typed = slot->kind == SLOT_VALUE && (slot->type->fields || slot->type->lanes > 1);
    GString *lua = g_string_new(is_typed ? slot->type->lua : "");
    g_string_append(lua, !is_typed ? "" : slot->type->fields ? " " : "(");
    add_value(lua, guess, &(TypeField){(char *)slot->name, slot->type, NULL}, slot->kind == SLOT_BUFFER);
    return g_string_free(g_string_append(lua, is_typed && !slot->type->fields ? ")" : ""), FALSE);
}
