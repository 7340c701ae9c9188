#include "init/guess.h"

#include "init/clues.h"
#include "init/slots.h"

void guess_free(void *data) {
    Guess *guess = data;
    if (!guess)
        return;
    for (guint i = 0; i < guess->slots->len; i++)
        g_free(guess_slot(guess, i)->value);
    g_array_unref(guess->slots);
    g_free(guess->name);
    g_free(guess->body);
    problem_free(guess->problem);
    g_free(guess);
}

Slot *guess_buffer_named(const Guess *guess, const char *name) {
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER && g_strcmp0(guess_slot(guess, i)->name, name) == 0)
            return guess_slot(guess, i);
    return NULL;
}

/* A regular expression for the arguments that are the size of the problem. */
static char *size_pattern(const Guess *guess) {
    GString *pattern = g_string_new("\\b(?:get_global_size");
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->value && clue_found(guess_slot(guess, i)->value, "\\bn\\b"))
            g_string_append_printf(pattern, "|%s", guess_slot(guess, i)->name);
    return g_string_free(g_string_append(pattern, ")\\b"), FALSE);
}

static void guess_shape(Guess *guess, const char *text, const char *body) {
    g_autofree char *size = size_pattern(guess);
    guess->dimensions = clue_dimensions(body) ? clue_dimensions(body) : MAX(clue_dimensions(text), 1);
    guess->is_heavy = clue_found(body, "\\bfor\\s*\\([^;]*;[^;]*%s[^;]*;(?![^)]*get_global_size)", size);
    gboolean is_flattened =
        guess->dimensions == 1 && !guess->is_heavy &&
        clue_found(body, "%s\\s*\\*\\s*%s|\\b\\w+\\s*/\\s*%s[^}]*%%\\s*%s|%%\\s*%s[^}]*/\\s*%s", size, size,
                   size, size, size, size);
    guess->rank = is_flattened ? 2 : guess->dimensions;
    for (guint i = 0; guess->rank == 1 && i < guess->slots->len; i++) {
        Slot *slot = guess_slot(guess, i);
        if (slot->kind == SLOT_BUFFER && !slot->image &&
            clue_found(body, "\\b%s\\s*\\[[^]]*(\\*\\s*%s|%s\\s*\\*)", slot->name, size, size)) {
            slot->extent = EXTENT_WIDEST;
            guess->is_heavy = TRUE;
        }
    }
}

static void guess_workgroup(Guess *guess, const json_t *required, const char *text, const char *body) {
    static const size_t USUAL[] = {0, 64, 16, 4};
    static const size_t LARGEST[] = {0, 1024, 32, 8};
    guess->minds_workgroup = clue_found(body, "get_(local|group)_id");
    for (guint i = 0; i < guess->slots->len; i++)
        guess->minds_workgroup |= guess_slot(guess, i)->kind == SLOT_LOCAL;
    size_t side = clue_group_side(text, body);
    /* The macro may be used by a function that the kernel calls. */
    side = !side && guess->minds_workgroup ? clue_group_side(text, text) : side;
    side = side && side <= LARGEST[guess->dimensions] ? side : USUAL[guess->dimensions];
    guess->requires_workgroup = json_integer_value(json_array_get(required, 0)) > 0;
    /* A group is a line where the kernel tells its work-items apart along one dimension only. */
    g_autofree char *line =
        clue_capture(body, "(?s)^(?:(?!get_local_id).)*get_local_id\\((\\d)\\)(?!.*get_local_id\\((?!\\1))");
    for (guint d = 0; d < 3; d++) {
        guess->workgroup[d] = guess->requires_workgroup
                                  ? (size_t)json_integer_value(json_array_get(required, d))
                              : d < guess->dimensions && (!line || *line == (char)('0' + d)) ? side
                                                                                             : 1;
        if (guess->workgroup[d] > 1 && d >= guess->dimensions)
            guess->dimensions = d + 1;
    }
    guess->rank = MAX(guess->rank, guess->dimensions);
}

/* Multiples of the work-group, so that a kernel with no mask is right too. */
static void guess_sizes(Guess *guess, const char *body) {
    static const size_t SIZES[][2][GUESS_SIZES] = {
        {{4096, 1 << 20}, {256, 1024}}, {{64, 512}, {64, 128}}, {{16, 64}, {16, 32}}};
    /* An image has n pixels a side, whatever the range's dimensions. */
    static const size_t MOST_PIXELS[] = {4096, 512, 64};
    size_t most = guess->rank == 1 && clue_found(body, "\\b(for|while)\\b") ? 1 << 16 : G_MAXSIZE;
    for (guint i = 0; i < guess->slots->len; i++) {
        const Slot *slot = guess_slot(guess, i);
        if (slot->value && clue_found(slot->value, "\\bn\\b") && slot->type &&
            ELEMENTS[slot->type->element].size == 2)
            most = MIN(most, 1 << 14);
        if (slot->image)
            most = MIN(most, MOST_PIXELS[slot->image->dimensions - 1]);
    }
    const size_t *group = guess->workgroup;
    for (guint i = 0; i < GUESS_SIZES; i++) {
        size_t n = MAX(MIN(SIZES[guess->rank - 1][guess->is_heavy][i], i ? most : most / 4),
                       i ? guess->sizes[i - 1] + 1 : 0);
        while (n % group[0] || n % group[1] || n % group[2])
            n++;
        guess->sizes[i] = n;
    }
}

Guess *guess_new(const KernelFile *file, const json_t *kernel, const char *name, guint alternative) {
    Guess *guess = g_new(Guess, 1);
    *guess = (Guess){.kernel = json_get_text(kernel, "name"),
                     .name = g_strdup(name),
                     .body = clue_body(file->text, json_get_text(kernel, "name")),
                     .alternative = alternative,
                     .is_doubted = alternative > 0,
                     .slots = g_array_new(FALSE, FALSE, sizeof(Slot))};
    const json_t *parameters = json_object_get(kernel, "parameters");
    for (size_t i = 0; i < json_array_size(parameters) && !guess->is_left_out; i++)
        slots_add(guess, file->types, json_array_get(parameters, i));
    guess_shape(guess, file->text, guess->body);
    guess_workgroup(guess, json_object_get(kernel, "workgroup"), file->text, guess->body);
    guess_sizes(guess, guess->body);
    guess->local_items = guess->dimensions == 1 ? 2 : 4;
    return guess;
}
