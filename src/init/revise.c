#include "init/guess.h"

static gboolean enlarge(Slot *slot, const Fault *fault) {
    if (slot->extent == EXTENT_WIDEST || (fault->has_index && fault->index < 0))
        return FALSE;
    if (slot->image && slot->extent == EXTENT_TWICE)
        return FALSE;
    slot->extent = MAX(slot->extent + 1, EXTENT_CELLS);
    slot->extent += slot->extent == EXTENT_ONE_MORE && (fault->count > 1 || slot->image);
    slot->reason = "enlarged after an access out of bounds";
    return TRUE;
}

static gboolean make_inout(Slot *slot, const char *reason) {
    if (slot->role != ROLE_OUTPUT)
        return FALSE;
    slot->role = ROLE_INOUT;
    slot->reason = reason;
    return TRUE;
}

/* A reduction writes one item, or one for each work-group. */
static gboolean fit_output(const Guess *guess, Slot *slot, const Fault *fault, size_t n) {
    size_t cells = n * (guess->rank > 1 ? n : 1) * (guess->rank > 2 ? n : 1);
    size_t written = (size_t)fault->index;
    gboolean is_tail = (size_t)(fault->index + fault->count) == cells;
    if (slot->reason || slot->image || slot->is_opaque || !is_tail ||
        (written != 1 && written != cells / guess_group_items(guess)))
        return make_inout(slot, "no output, because some elements stay unwritten");
    slot->extent = written == 1 ? EXTENT_ONE : EXTENT_GROUPS;
    slot->reason = "shortened to what is written";
    return TRUE;
}

static gboolean revise_buffer(const Guess *guess, Slot *slot, const Fault *fault, size_t n) {
    switch (fault->kind) {
    case FAULT_OUT_OF_BOUNDS:
        return enlarge(slot, fault);
    case FAULT_UNWRITTEN:
        return fit_output(guess, slot, fault, n);
    case FAULT_UNINITIALIZED:
        return make_inout(slot, "no output, because it is read too");
    case FAULT_INPUT_MODIFIED:
        slot->role = ROLE_INOUT;
        slot->reason = "no input, because it is changed";
        return TRUE;
    default:
        return FALSE;
    }
}

/* A kernel may use random integers as indices, and repeated ones then collide. */
static gboolean make_indices_distinct(Guess *guess) {
    gboolean any = FALSE;
    for (guint i = 0; i < guess->slots->len; i++) {
        Slot *slot = guess_slot(guess, i);
        if (slot->kind == SLOT_BUFFER && slot->role == ROLE_INPUT && slot->content == CONTENT_RANDOM &&
            !slot->image && !ELEMENTS[slot->type->element].is_float &&
            ELEMENTS[slot->type->element].size >= 4) {
            slot->content = CONTENT_INDICES;
            slot->reason = "no repeated values, because random ones caused a fault";
            any = TRUE;
        }
    }
    return any;
}

static gboolean fill_outputs(Guess *guess) {
    gboolean any = FALSE;
    for (guint i = 0; i < guess->slots->len; i++)
        if (guess_slot(guess, i)->kind == SLOT_BUFFER)
            any |= make_inout(guess_slot(guess, i), "no output, because results depend on its old contents");
    return any;
}

/* Groups stay large enough to show a missing barrier. */
static gboolean resize_workgroup(Guess *guess, guint attempt) {
    static const size_t SIDES[][2] = {{256, 32}, {8, 4}, {8, 2}};
    size_t side = SIDES[guess->dimensions - 1][attempt];
    if (guess->requires_workgroup || !guess->minds_workgroup || side == guess->workgroup[0] ||
        guess->sizes[0] % side || guess->sizes[1] % side)
        return FALSE;
    for (guint d = 0; d < guess->dimensions; d++)
        guess->workgroup[d] = guess->workgroup[d] > 1 ? side : 1;
    guess->is_regrouped = TRUE;
    return TRUE;
}

/* An overrun of no buffer may be one of local memory. Every device has 32 KiB of that. */
static gboolean enlarge_local_memory(Guess *guess, const Check *check) {
    size_t bytes = 0;
    for (guint i = 0; i < guess->slots->len; i++)
        bytes += guess_slot(guess, i)->kind == SLOT_LOCAL ? guess_slot(guess, i)->size : 0;
    size_t most = bytes ? MIN((32 << 10) / (bytes * guess_group_items(guess)), 32) : 0;
    if (!check_find_fault(check, FAULT_OUT_OF_BOUNDS, NULL) || guess->local_items >= most)
        return FALSE;
    guess->local_items = (guint)MIN(4 * (size_t)guess->local_items, most);
    guess->has_more_local = TRUE;
    return TRUE;
}

static gboolean fall_back(Guess *guess, const Check *check) {
    if (check_has_kind(check, FAULT_TIMEOUT) || check_has_kind(check, FAULT_BUILD))
        return FALSE;
    if (make_indices_distinct(guess) || (check_has_kind(check, FAULT_UNINITIALIZED) && fill_outputs(guess)))
        return TRUE;
    /* A race that goes away with another work-group is still a race. */
    while (!check_has_kind(check, FAULT_RACE) && guess->fallbacks < 2)
        if (resize_workgroup(guess, guess->fallbacks++))
            return TRUE;
    return FALSE;
}

gboolean guess_revise(Guess *guess, const Check *check, size_t n) {
    /* An overrun is fixed first and alone, since it may have caused the other faults. */
    gboolean overran = check_has_kind(check, FAULT_OUT_OF_BOUNDS);
    if (!overran && check_has_kind(check, FAULT_RACE) && make_indices_distinct(guess))
        return TRUE;
    gboolean revised = FALSE;
    for (guint i = 0; i < check->faults->len; i++) {
        const Fault *fault = check->faults->pdata[i];
        Slot *slot = guess_buffer_named(guess, fault->buffer);
        if (slot && (!overran || fault->kind == FAULT_OUT_OF_BOUNDS))
            revised |= revise_buffer(guess, slot, fault, n);
    }
    return revised || enlarge_local_memory(guess, check) || fall_back(guess, check);
}
