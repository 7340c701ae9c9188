#include "init/slots.h"

#include <stdlib.h>

#include "init/clues.h"
#include "init/scalars.h"
#include "protocol/messages.h"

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
    if (ELEMENTS[slot->type->element].is_float || ELEMENTS[slot->type->element].size < 4 ||
        slot->role == ROLE_OUTPUT)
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

static void guess_buffer(Slot *slot, const Guess *guess, Types *types, const json_t *parameter) {
    const char *body = guess->body;
    gboolean is_constant = json_get_flag(parameter, "is_constant");
    slot->role = is_constant || json_get_flag(parameter, "is_const") ? ROLE_INPUT : role_of(slot->name, body);
    /* Bytes that are only counted off, and then read as something else, are most often floats. */
    if (slot->type->element == ELEMENT_INT8 && clue_found(body, "\\bfloat\\d*\\s*\\*\\s*\\)") &&
        !clue_found(body, "\\b%s\\s*\\[", slot->name))
        slot->type = types_vector(types, ELEMENT_FLOAT32, 1);
    slot->content = slot->is_opaque ? CONTENT_ZERO : content_of(slot, body);
    if (guess->alternative && slot->content == CONTENT_RANDOM && !slot->type->fields &&
        !ELEMENTS[slot->type->element].is_float)
        slot->content = CONTENT_FEW;
    if (slot->type->fields && slot->content != CONTENT_ZERO)
        slot->value = scalar_guess(guess, slot);
    /* Devices have little constant memory, and atomics usually go to a few counters. */
    gboolean is_table = is_constant || is_atomic(slot->name, body);
    gboolean is_single = slot->type->fields && !clue_found(body, "\\b%s\\s*([[+]|\\)\\s*[[+])", slot->name);
    slot->extent = slot->content == CONTENT_OFFSETS ? EXTENT_ONE_MORE
                   : is_single                      ? EXTENT_ONE
                   : is_table                       ? EXTENT_TABLE
                                                    : EXTENT_CELLS;
}

/* Whether the kernel writes to the image a variable of which it sets only the first lane. */
static gboolean gets_one_channel(const char *image, const char *body) {
    g_autofree char *pixel =
        clue_capture(body, "write_image\\w+\\s*\\(\\s*%s\\b[^;]*,\\s*(\\w+)\\s*\\)\\s*;", image);
    return pixel && clue_found(body, "\\b%s\\.x\\s*=", pixel) &&
           !clue_found(body, "\\b%s(\\s*=|\\.(?!x\\b))", pixel);
}

/* Every device has images of four channels. The functions that are called on one tell their type. */
static void guess_image(Slot *slot, Types *types, const json_t *parameter, const char *body) {
    g_autofree char *suffix = clue_capture(body, "_image(f|i|ui|h)\\s*\\(\\s*%s\\b", slot->name);
    ElementType channel = !suffix || *suffix == 'f' ? ELEMENT_FLOAT32
                          : *suffix == 'h'          ? ELEMENT_FLOAT16
                          : *suffix == 'i'          ? ELEMENT_INT32
                                                    : ELEMENT_UINT32;
    slot->type = types_vector(types, channel, 1);
    slot->image = &IMAGE_KINDS[json_get_integer(parameter, "image")];
    slot->role = !json_get_flag(parameter, "is_written") ? ROLE_INPUT
                 : json_get_flag(parameter, "is_read")   ? ROLE_INOUT
                                                         : ROLE_OUTPUT;
    slot->channels = gets_one_channel(slot->name, body) ? 1 : 4;
    slot->extent = EXTENT_CELLS;
}

static void find_type(Slot *slot, Types *types, const json_t *parameter) {
    slot->size = (size_t)json_get_integer(parameter, "size");
    gboolean is_struct = json_get_flag(parameter, "is_struct");
    slot->type = is_struct ? types_find(types, json_get_text(parameter, "type_name")) : NULL;
    slot->is_opaque = is_struct && !slot->type;
    if (!slot->type)
        slot->type = types_vector(types, (ElementType)json_get_integer(parameter, "type"),
                                  (size_t)json_get_integer(parameter, "lanes"));
}

/* A pointer to scalars that goes to vload4() or the like has vectors for its items. */
static void widen_items(Slot *slot, Types *types, const char *body) {
    g_autofree char *lanes = clue_capture(
        body, "\\bv(?:load|store)(2|4|8|16)\\s*\\((?:[^();]|(\\((?:[^()]|(?2))*\\)))*,\\s*%s\\s*\\)",
        slot->name);
    if (!lanes || slot->type->fields || slot->is_opaque || slot->type->lanes > 1)
        return;
    slot->type = types_vector(types, slot->type->element, strtoul(lanes, NULL, 10));
    slot->size *= slot->type->lanes;
}

static void guess_value(Slot *slot, const Guess *guess) {
    slot->value = slot->is_opaque ? g_strdup_printf("bytes(string.rep(\"\\0\", %zu))", slot->size)
                                  : scalar_guess(guess, slot);
    slot->reason = slot->is_opaque                        ? "zeros, since its fields are unknown"
                   : slot->type->fields                   ? "its fields"
                   : g_str_equal(slot->value, GROUP_SIDE) ? "the side of the work-group"
                   : clue_found(slot->value, "\\bn\\b")   ? "the size of the problem"
                                                          : "a small value";
}

static void leave_out(Guess *guess, const char *cause, const json_t *parameter) {
    g_autofree char *detail = g_strdup_printf("%s: %s %s", cause, json_get_text(parameter, "type_name"),
                                              json_get_text(parameter, "name"));
    guess->problem = problem_new(cause, detail);
    guess->is_left_out = guess->settled = TRUE;
}

void slots_add(Guess *guess, Types *types, const json_t *parameter) {
    ParameterKind kind = (ParameterKind)json_get_integer(parameter, "kind");
    if (kind == PARAMETER_UNSUPPORTED || kind == PARAMETER_UNKNOWN) {
        leave_out(guess,
                  kind == PARAMETER_UNKNOWN ? "the runtime does not describe a parameter"
                                            : "the type of a parameter is not supported",
                  parameter);
        return;
    }
    Slot slot = {.kind = kind == PARAMETER_POINTER || kind == PARAMETER_IMAGE ? SLOT_BUFFER
                         : kind == PARAMETER_LOCAL                            ? SLOT_LOCAL
                                                                              : SLOT_VALUE,
                 .name = json_get_text(parameter, "name")};
    if (kind == PARAMETER_IMAGE) {
        guess_image(&slot, types, parameter, guess->body);
    } else if (kind == PARAMETER_SAMPLER) {
        slot.value = g_strdup("sampler { address = \"clamp_to_edge\" }");
        slot.reason = "the nearest pixel";
    } else {
        find_type(&slot, types, parameter);
        if (slot.kind != SLOT_VALUE)
            widen_items(&slot, types, guess->body);
        if (slot.kind == SLOT_BUFFER)
            guess_buffer(&slot, guess, types, parameter);
        else if (slot.kind == SLOT_VALUE)
            guess_value(&slot, guess);
    }
    slot.must_change = slot.kind == SLOT_BUFFER && slot.role == ROLE_OUTPUT;
    g_array_append_val(guess->slots, slot);
}
