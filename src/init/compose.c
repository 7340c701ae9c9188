#include "init/compose.h"

#include <string.h>

#include "init/clues.h"
#include "init/lua_text.h"
#include "init/preamble.h"

static const char *const CELLS[] = {NULL, "n", "n * n", "n * n * n"};

static void add_variable(GString *lua, const char *name) {
    g_autofree char *variable = lua_variable_for(name);
    g_string_append(lua, variable);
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
    if (slot->value)
        g_string_append_printf(lua, ", %s", slot->value);
    else if (slot->content == CONTENT_INDICES)
        g_string_append_printf(lua,
                               guess->rank > 1 ? ", function(i) return i * 7919 %% (%s) end"
                                               : ", function(i) return i * 7919 %% %s end",
                               CELLS[guess->rank]);
    else if (slot->content == CONTENT_RANDOM)
        g_string_append(lua, ELEMENTS[slot->type->element].is_float ? ", random(0, 1)" : ", random(1, 100)");
    else if (slot->content == CONTENT_FEW)
        g_string_append(lua, ", random(0, 2)");
    else
        g_string_append(lua, slot->content == CONTENT_OFFSETS ? ", iota()" : ", 0");
}

static void add_type_and_count(GString *lua, const Guess *guess, const Slot *slot) {
    g_autofree char *items = items_of(guess, slot->extent);
    if (slot->image) {
        g_string_append_printf(lua, ", %s(%s, %u), ", slot->image->name, slot->type->lua, slot->channels);
        for (guint d = 0; d < slot->image->dimensions; d++)
            g_string_append_printf(lua, "%s%sn", d ? ", " : "{ ", slot->extent == EXTENT_TWICE ? "2 * " : "");
        g_string_append(lua, " }");
    } else if (slot->is_opaque) {
        g_string_append_printf(lua, strpbrk(items, "+/") ? ", UInt8, %zu * (%s)" : ", UInt8, %zu * %s",
                               slot->size, items);
    } else {
        g_string_append_printf(lua, ", %s, %s", slot->type->lua, items);
    }
}

static void add_buffer(GString *lua, const Guess *guess, const Slot *slot) {
    static const char *const ROLES[] = {
        [ROLE_INPUT] = "input", [ROLE_OUTPUT] = "output", [ROLE_INOUT] = "inout"};
    static const char *const MEANINGS[] = {[CONTENT_RANDOM] = "",
                                           [CONTENT_FEW] = "",
                                           [CONTENT_ZERO] = "",
                                           [CONTENT_INDICES] = "; distinct indices",
                                           [CONTENT_OFFSETS] = "; offsets, one entry apart"};
    add_variable(g_string_append(lua, "    local "), slot->name);
    g_string_append_printf(lua, " = %s(", ROLES[slot->role]);
    add_lua_string(lua, slot->name);
    add_type_and_count(lua, guess, slot);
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
        guint each = guess->local_items;
        g_string_append_printf(
            lua, "local_memory(%u * %zu * %zu)%s -- guess for %s: %u items for each work-item\n", each,
            guess_group_items(guess), slot->size, comma, slot->name, each);
    } else {
        g_autofree char *side = g_strdup_printf("%zu", MAX(guess->workgroup[0], guess->workgroup[1]));
        g_string_append_printf(lua, "%s%s -- guess for %s: %s\n",
                               g_str_equal(slot->value, GROUP_SIDE) ? side : slot->value, comma, slot->name,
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

static void add_benchmark(GString *lua, const Guess *guess, gboolean has_settings) {
    add_lua_string(g_string_append(lua, "benchmark {\n  name = "), guess->name);
    g_string_append_printf(lua,
                           ",\n  axes = { { n = { %zu, %zu } } }, -- guess: sizes\n"
                           "  case = function(p)\n    local n = p.n\n",
                           guess->sizes[0], guess->sizes[1]);
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER)
            add_buffer(lua, guess, guess_slot(guess, i));
    add_lua_string(g_string_append(lua, "    launch(\n      kernel(path, "), guess->kernel);
    g_string_append(lua, has_settings ? ", settings),\n      " : "),\n      ");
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

static void add_note(GString *lua, const char *opening, const char *rest, const Problem *problem) {
    g_autofree char *note = g_strconcat(opening, rest, problem->detail, NULL);
    add_lua_comment(lua, note);
}

char *compose_suite(const char *folder, const KernelFile *file, const GPtrArray *guesses) {
    GString *lua = g_string_new(
        "-- Written by `clgauge init`. Read each guess: a wrong one measures other work than yours.\n"
        "-- Until a result has an expect() or verify(), `clgauge compare` holds it to the base's.\n\n");
    gboolean has_settings = preamble_add(lua, folder, file);
    for (guint i = 0; i < file->omissions->len; i++) {
        const Omission *omission = file->omissions->pdata[i];
        add_note(g_string_append_c(lua, '\n'), omission->name, " is left out: ", omission->problem);
    }
    for (guint i = 0; i < guesses->len; i++) {
        const Guess *guess = guesses->pdata[i];
        g_string_append_c(lua, '\n');
        if (guess->is_left_out)
            add_note(lua, guess->kernel, " is left out: ", guess->problem);
        else if (guess->problem)
            add_note(lua, "No guess passed", ". ", guess->problem);
        if (!guess->is_left_out)
            add_benchmark(lua, guess, has_settings);
    }
    return g_string_free(lua, FALSE);
}

char *compose_outline(const char *folder, const KernelFile *file) {
    GString *lua = g_string_new(NULL);
    gboolean has_settings = preamble_add(lua, folder, file);
    g_string_append_printf(lua,
                           "check { name = '" OUTLINE_CASE "', case = function()\n"
                           "  launch(kernel(path, 'any', %s), { range = 1 }) end }\n",
                           has_settings ? "settings" : "nil");
    return g_string_free(lua, FALSE);
}

char *compose_strip_places(const char *message) {
    g_autoptr(GRegex) place = g_regex_new(" \\([^()]*" TRIAL_SUITE ":\\d+\\)|^[^:]*" TRIAL_SUITE
                                          ":\\d+: | \\(in case " OUTLINE_CASE "\\)",
                                          G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(place, message, -1, 0, "", 0, NULL);
}
