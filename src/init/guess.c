#include "init/guess.h"

#include "init/clues.h"
#include "init/scalars.h"
#include "protocol/messages.h"

void guess_free(void *data) {
    Guess *guess = data;
    for (guint i = 0; i < guess->slots->len; i++)
        g_free(guess_slot(guess, i)->value);
    g_array_unref(guess->slots);
    g_free(guess->name);
    g_free(guess->unsupported);
    g_free(guess->problem);
    g_free(guess);
}

static BufferRole role_of(const char *name, const char *body) {
    if (!clue_found(body, "\\b%s\\b(?!" CLUE_ELEMENT "=[^=])", name))
        return clue_found(body, "\\b%s\\b", name) ? ROLE_OUTPUT : ROLE_INPUT;
    gboolean assigned = clue_found(body, "\\b%s" CLUE_ELEMENT "(([-+*/%%&|^]|<<|>>)?=[^=]|\\+\\+|--)", name);
    gboolean escapes = clue_found(body, "\\b%s\\b(?!\\s*\\[)|[(,=)]\\s*(&|\\+\\+|--)\\s*%s\\b", name, name);
    return assigned || escapes ? ROLE_INOUT : ROLE_INPUT;
}

static gboolean is_atomic(const char *name, const char *body) {
    return clue_found(body, "\\batom(ic)?_\\w+\\s*\\((\\s*\\([\\w\\s]*\\*\\s*\\))?[\\s(&]*%s\\b", name);
}

static Content content_of(const Slot *slot, const char *body) {
    if (is_atomic(slot->name, body))
        return CONTENT_ZERO;
    if (ELEMENTS[slot->type].is_float || ELEMENTS[slot->type].size < 4 || slot->role == ROLE_OUTPUT)
        return CONTENT_RANDOM;
    if (clue_named(slot->name, "(row|col|ind)?(ptrs?|offsets?|starts?)|delimiters") ||
        (slot->role == ROLE_INPUT &&
         clue_found(body, "<\\s*%s\\s*\\[\\s*\\w+\\s*\\+\\s*1\\s*\\]", slot->name)))
        return CONTENT_OFFSETS;
    return clue_named(slot->name, "(col|row)?(idx|index|indices|inds?)|ids|cols?|columns?|perm|permutation|"
                                  "map|neighbou?rs|edges")
               ? CONTENT_INDICES
               : CONTENT_RANDOM;
}

static void guess_buffer(Slot *slot, const json_t *parameter, const char *fields, const char *body) {
    gboolean is_constant = json_get_flag(parameter, "is_constant");
    slot->role = is_constant || json_get_flag(parameter, "is_const") ? ROLE_INPUT : role_of(slot->name, body);
    ElementType type = 0;
    gboolean is_opaque =
        fields && !(scalar_common_type(fields, &type) && slot->lanes % ELEMENTS[type].size == 0);
    if (fields && !is_opaque) {
        slot->type = type;
        slot->lanes /= ELEMENTS[type].size;
    }
    slot->content = is_opaque ? CONTENT_ZERO : content_of(slot, body);
    /* Devices have little constant memory, and atomics usually go to a few counters. */
    gboolean is_table = is_constant || is_atomic(slot->name, body);
    slot->extent = slot->content == CONTENT_OFFSETS ? EXTENT_ONE_MORE
                   : is_table                       ? EXTENT_TABLE
                                                    : EXTENT_CELLS;
}

static void add_slot(Guess *guess, const json_t *parameter, const char *text, const char *body) {
    Slot slot = {.name = json_get_text(parameter, "name"),
                 .type = (ElementType)json_get_integer(parameter, "type"),
                 .lanes = (size_t)json_get_integer(parameter, "lanes")};
    const char *type_name = json_get_text(parameter, "type_name");
    g_autofree char *declared = json_get_flag(parameter, "is_struct") ? clue_fields(text, type_name) : NULL;
    const char *fields = json_get_flag(parameter, "is_struct") && !declared ? "" : declared;
    ParameterKind kind = (ParameterKind)json_get_integer(parameter, "kind");
    if (kind == PARAMETER_IMAGE || kind == PARAMETER_SAMPLER || kind == PARAMETER_UNSUPPORTED) {
        guess->unsupported = g_strdup_printf(
            "its parameter %s has the type %s; images and samplers are not supported", slot.name, type_name);
        return;
    }
    if (kind == PARAMETER_UNKNOWN) {
        guess->unsupported = g_strdup("the runtime does not describe its parameters; try another --device");
        return;
    }
    slot.kind = kind == PARAMETER_POINTER ? SLOT_BUFFER : kind == PARAMETER_LOCAL ? SLOT_LOCAL : SLOT_VALUE;
    if (slot.kind == SLOT_BUFFER)
        guess_buffer(&slot, parameter, fields, body);
    else if (slot.kind == SLOT_VALUE)
        scalar_guess(&slot, fields, body);
    g_array_append_val(guess->slots, slot);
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
        if (slot->kind == SLOT_BUFFER &&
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
    for (guint d = 0; d < 3; d++) {
        guess->workgroup[d] = guess->requires_workgroup
                                  ? (size_t)json_integer_value(json_array_get(required, d))
                              : d < guess->dimensions ? side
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
    size_t most = guess->rank == 1 && clue_found(body, "\\b(for|while)\\b") ? 1 << 16 : G_MAXSIZE;
    for (guint i = 0; i < guess->slots->len; i++)
        if (g_strcmp0(guess_slot(guess, i)->value, "n") == 0 &&
            ELEMENTS[guess_slot(guess, i)->type].size == 2)
            most = 1 << 14;
    const size_t *group = guess->workgroup;
    for (guint i = 0; i < GUESS_SIZES; i++) {
        size_t n =
            MAX(MIN(SIZES[guess->rank - 1][guess->is_heavy][i], most), i ? guess->sizes[i - 1] + 1 : 0);
        while (n % group[0] || n % group[1] || n % group[2])
            n++;
        guess->sizes[i] = n;
    }
}

Guess *guess_new(const json_t *kernel, const char *text) {
    Guess *guess = g_new(Guess, 1);
    *guess = (Guess){.kernel = json_get_text(kernel, "name"),
                     .name = g_strdup(json_get_text(kernel, "name")),
                     .slots = g_array_new(FALSE, FALSE, sizeof(Slot))};
    g_autofree char *body = clue_body(text, guess->kernel);
    const json_t *parameters = json_object_get(kernel, "parameters");
    for (size_t i = 0; i < json_array_size(parameters) && !guess->unsupported; i++)
        add_slot(guess, json_array_get(parameters, i), text, body);
    guess->settled = guess->unsupported != NULL;
    guess_shape(guess, text, body);
    guess_workgroup(guess, json_object_get(kernel, "workgroup"), text, body);
    guess_sizes(guess, body);
    return guess;
}
