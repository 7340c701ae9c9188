#include "init/compose.h"

#include <string.h>

#include "init/clues.h"

static const char *const CELLS[] = {NULL, "n", "n * n", "n * n * n"};

static void add_string(GString *lua, const char *text) {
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

static void add_comment(GString *lua, const char *text) {
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(lua, "-- %s\n", *line);
}

/* A variable cannot take the name of a Lua keyword, or of anything that the case uses. */
static gboolean is_reserved(const char *name) {
    return clue_found(
        name, "^(and|elseif|end|function|in|nil|not|or|repeat|then|until|n|i|path|defines|input|output|"
              "inout|launch|expect|verify|throughput|random|iota|bytes|string|local_memory|"
              "U?Int\\d+|Float\\d+|_ENV)_*$");
}

static void add_variable(GString *lua, const char *name) {
    for (const char *c = name; *c; c++)
        g_string_append_c(lua, g_ascii_isalnum(*c) ? *c : '_');
    g_string_append(lua, is_reserved(name) ? "_" : "");
}

static void add_defines(GString *lua, const KernelFile *file) {
    const char *name = NULL;
    json_t *value = NULL;
    g_string_append(lua, "local defines = {\n");
    json_object_foreach (file->defines, name, value) {
        g_string_append(lua, "  ");
        if (clue_found(name, "^[A-Z][A-Z0-9_]*$")) {
            g_string_append(lua, name);
        } else {
            add_string(g_string_append_c(lua, '['), name);
            g_string_append_c(lua, ']');
        }
        add_string(g_string_append(lua, " = "), json_string_value(value));
        g_string_append(lua, json_object_get(file->guessed, name) ? ", -- guess: the file needs this macro\n"
                                                                  : ",\n");
    }
    g_string_append(lua, "}\n");
}

static char *items_of(const Guess *guess, Extent extent) {
    static const char *const FACTORS[] = {
        [EXTENT_CELLS] = "",        [EXTENT_TWICE] = "2 * ",        [EXTENT_THRICE] = "3 * ",
        [EXTENT_FOURFOLD] = "4 * ", [EXTENT_SIXTEENFOLD] = "16 * ", [EXTENT_WIDEST] = "32 * "};
    const char *cells = CELLS[guess->rank];
    if (extent == EXTENT_ONE || extent == EXTENT_TABLE)
        return g_strdup(extent == EXTENT_ONE ? "1" : "256");
    if (extent == EXTENT_GROUPS)
        return g_strdup_printf("%s // %zu", cells, guess_group_items(guess));
    if (extent == EXTENT_ONE_MORE)
        return g_strdup_printf("%s + 1", cells);
    return g_strconcat(extent == EXTENT_WIDEST && guess->is_heavy ? "n * " : FACTORS[extent], cells, NULL);
}

static void add_fill(GString *lua, const Guess *guess, const Slot *slot) {
    if (slot->content == CONTENT_INDICES)
        g_string_append_printf(lua,
                               guess->rank > 1 ? ", function(i) return i * 7919 %% (%s) end"
                                               : ", function(i) return i * 7919 %% %s end",
                               CELLS[guess->rank]);
    else if (slot->content == CONTENT_RANDOM)
        g_string_append(lua, ELEMENTS[slot->type].is_float ? ", random(0, 1)" : ", random(1, 100)");
    else
        g_string_append(lua, slot->content == CONTENT_OFFSETS ? ", iota()" : ", 0");
}

static void add_buffer(GString *lua, const Guess *guess, const Slot *slot) {
    static const char *const ROLES[] = {
        [ROLE_INPUT] = "input", [ROLE_OUTPUT] = "output", [ROLE_INOUT] = "inout"};
    static const char *const MEANINGS[] = {[CONTENT_RANDOM] = "",
                                           [CONTENT_ZERO] = "",
                                           [CONTENT_INDICES] = "; distinct indices",
                                           [CONTENT_OFFSETS] = "; offsets, one entry apart"};
    add_variable(g_string_append(lua, "    local "), slot->name);
    g_string_append_printf(lua, " = %s(", ROLES[slot->role]);
    add_string(lua, slot->name);
    g_autofree char *items = items_of(guess, slot->extent);
    g_string_append_printf(lua, ", %s, ", ELEMENTS[slot->type].name);
    if (slot->lanes > 1)
        g_string_append_printf(lua, strpbrk(items, "+/") ? "%zu * (%s)" : "%zu * %s", slot->lanes, items);
    else
        g_string_append(lua, items);
    if (slot->role != ROLE_OUTPUT)
        add_fill(lua, guess, slot);
    g_string_append_printf(lua, ") -- guess: %s%s\n",
                           slot->reason                ? slot->reason
                           : slot->role == ROLE_OUTPUT ? "size"
                                                       : "size and contents",
                           MEANINGS[slot->content]);
}

static void add_shape(GString *lua, const Guess *guess) {
    const size_t *group = guess->workgroup;
    if (guess->dimensions == 1)
        g_string_append_printf(lua, "{ range = %s, workgroup = %zu }", CELLS[guess->rank], group[0]);
    else if (guess->dimensions == 2)
        g_string_append_printf(lua, "{ range = { n, n }, workgroup = { %zu, %zu } }", group[0], group[1]);
    else
        g_string_append_printf(lua, "{ range = { n, n, n }, workgroup = { %zu, %zu, %zu } }", group[0],
                               group[1], group[2]);
}

static void add_argument(GString *lua, const Guess *guess, const Slot *slot, const char *comma) {
    g_string_append(lua, "      ");
    if (slot->kind == SLOT_BUFFER) {
        add_variable(lua, slot->name);
        g_string_append_printf(lua, "%s\n", comma);
    } else if (slot->kind == SLOT_LOCAL) {
        guint each = guess->dimensions == 1 ? 2 : 4;
        g_string_append_printf(
            lua, "local_memory(%u * %zu * %zu)%s -- guess for %s: %u items for each work-item\n", each,
            guess_group_items(guess), slot->lanes * ELEMENTS[slot->type].size, comma, slot->name, each);
    } else {
        g_string_append_printf(lua, "%s%s -- guess for %s: %s\n", slot->value, comma, slot->name,
                               slot->reason);
    }
}

static void add_advice(GString *lua, const Guess *guess) {
    for (guint i = 0; i < guess->slots->len; i++) {
        const Slot *slot = guess_slot(guess, i);
        if (slot->kind == SLOT_BUFFER && slot->role != ROLE_INPUT) {
            add_variable(g_string_append(lua, "    -- expect("), slot->name);
            g_string_append(lua, ", function(i) return ... end)\n");
        }
    }
}

static void add_benchmark(GString *lua, const Guess *guess, gboolean has_defines) {
    add_string(g_string_append(lua, "benchmark {\n  name = "), guess->name);
    g_string_append_printf(lua,
                           ",\n  axes = { { n = { %zu, %zu } } }, -- guess: sizes\n"
                           "  case = function(p)\n    local n = p.n\n",
                           guess->sizes[0], guess->sizes[1]);
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER)
            add_buffer(lua, guess, guess_slot(guess, i));
    add_string(g_string_append(lua, "    launch(\n      kernel(path, "), guess->kernel);
    g_string_append(lua, has_defines ? ", { defines = defines }),\n      " : "),\n      ");
    add_shape(lua, guess);
    g_string_append_printf(lua, "%s -- guess: %s\n", guess->slots->len ? "," : "",
                           guess->requires_workgroup ? "the range; the kernel requires this work-group"
                                                     : "the range and the work-group");
    for (guint i = 0; i < guess->slots->len; i++)
        add_argument(lua, guess, guess_slot(guess, i), i + 1 < guess->slots->len ? "," : "");
    g_string_append(lua, "    )\n");
    add_advice(lua, guess);
    g_string_append(lua, "  end,\n}\n");
}

char *compose_suite(const char *path, const KernelFile *file, const GPtrArray *guesses) {
    GString *lua = g_string_new(
        "-- Written by `clgauge init`. Read each guess: a wrong one measures other work than yours.\n"
        "-- Until a result has an expect() or verify(), `clgauge compare` holds it to the base's.\n\nlocal "
        "path = ");
    add_string(lua, path);
    g_string_append_c(lua, '\n');
    gboolean has_defines = json_object_size(file->defines) > 0;
    if (has_defines)
        add_defines(lua, file);
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = guesses->pdata[i];
        g_autofree char *note = guess->unsupported
                                    ? g_strconcat(guess->kernel, " is left out: ", guess->unsupported, NULL)
                                : guess->problem ? g_strconcat("No guess passed. ", guess->problem, NULL)
                                                 : NULL;
        g_string_append_c(lua, '\n');
        if (note)
            add_comment(lua, note);
        if (!guess->unsupported)
            add_benchmark(lua, guess, has_defines);
    }
    return g_string_free(lua, FALSE);
}
