#include "units/simulation/reports.h"

#include <math.h>
#include <string.h>

#include "protocol/messages.h"
#include "suite/traits.h"
#include "units/simulation/places.h"

typedef struct {
    const SimulatedLaunch *launch;
    Sightings *sightings;
    Report report;
    Address address;
    GHashTable *users; /* the work-items that have used an unset value, by their linear global id */
} Reader;

/* Adds the fault and returns its reason, or returns NULL where there is one of that kind in that buffer. */
static Reason *add_fault(const Reader *reader, FaultKind kind, ReasonKind shown_by, LikelyCause cause) {
    const char *buffer = reader->address.buffer ? reader->address.buffer->name : NULL;
    if (check_find_fault(reader->sightings->check, kind, buffer))
        return NULL;
    Reason *reason = reason_of_report(shown_by, reader->launch, &reader->report);
    reason->cause = cause;
    Fault *fault = check_add_fault(reader->sightings->check, kind, buffer, reason);
    fault->has_index = buffer != NULL;
    fault->index = (gint64)json_get_number(reason->facts, "index");
    return reason;
}

static void add_number(Reason *reason, const char *fact, double number) {
    if (reason)
        with_number(reason, fact, number);
}

static void judge_access(Reader *reader) {
    gboolean is_write = g_str_has_prefix(reader->report.lines[0], "Invalid write");
    const Address *address = &reader->address;
    if (address->allocation == WIDE_OPERAND_ALLOCATION) {
        add_number(add_fault(reader, FAULT_UNDEFINED, REASON_WIDE_OPERAND, LIKELY_WIDE_OPERAND), "value",
                   (double)address->offset);
        return;
    }
    Scope scope = reader->launch->scope;
    if (address->buffer && (scope == SCOPE_FRONT || scope == SCOPE_BACK)) {
        /* An atomic is reported as a read too. */
        reader->sightings->left_window |= !is_write;
        return;
    }
    /* Work-items do not run in their order, so the first element outside may come later. */
    Check *check = reader->sightings->check;
    const Fault *known =
        address->buffer ? check_find_fault(check, FAULT_OUT_OF_BOUNDS, address->buffer->name) : NULL;
    if (known && address->offset >= 0 &&
        address->offset / (gint64)address->buffer->layout->size < known->index)
        g_ptr_array_remove(check->faults, (gpointer)known);
    gboolean is_wild = !address->buffer && g_strcmp0(address->space, "global") == 0;
    LikelyCause cause = is_wild               ? LIKELY_WILD_POINTER
                        : address->offset < 0 ? LIKELY_BELOW_ZERO
                        : address->buffer     ? LIKELY_WRONG_INDEX
                                              : LIKELY_SHORT_ARRAY;
    add_number(add_fault(reader, FAULT_OUT_OF_BOUNDS,
                         is_wild ? REASON_SIMULATED_WILD : REASON_SIMULATED_ACCESS, cause),
               "writes", is_write);
}

static void judge_index(Reader *reader) {
    Reason *reason = add_fault(reader, FAULT_OUT_OF_BOUNDS, REASON_SIMULATED_INDEX, LIKELY_SHORT_ARRAY);
    add_number(reason, "value", (double)(gint64)report_number_after(&reader->report, "Index (", 10));
    add_number(reason, "length", (double)report_number_after(&reader->report, "array size (", 10));
}

static gboolean is_plain_read(const Actor *actor) {
    return strstr(actor->instruction, " = load ") != NULL;
}

static gboolean calls(const Actor *actor, const char *name) {
    return strstr(actor->instruction, "call ") && strstr(actor->instruction, name);
}

static gboolean is_atomic(const Actor *actor) {
    return calls(actor, "atomic_") || calls(actor, "atom_");
}

static gboolean share_a_group(const Reader *reader) {
    const Actor *actors = reader->report.actors;
    return !actors[0].has_item || !actors[1].has_item ||
           memcmp(actors[0].group, actors[1].group, sizeof actors[0].group) == 0;
}

static gboolean is_passed_twice(const Launch *launch, const Buffer *buffer) {
    guint times = 0;
    for (guint i = 0; buffer && i < launch->arguments->len; i++)
        times += launch_argument(launch, i)->buffer == buffer;
    return times > 1;
}

static LikelyCause cause_of_race(const Reader *reader) {
    const Actor *actors = reader->report.actors;
    if (is_passed_twice(reader->launch->step->launch, reader->address.buffer))
        return LIKELY_ONE_BUFFER;
    if (is_atomic(&actors[0]) || is_atomic(&actors[1]))
        return LIKELY_HALF_ATOMIC;
    if (!reader->address.buffer)
        return LIKELY_NO_LOCAL_BARRIER;
    return share_a_group(reader) && actors[0].line != actors[1].line ? LIKELY_NO_GLOBAL_BARRIER
                                                                     : LIKELY_SHARED_ELEMENT;
}

static void judge_race(Reader *reader) {
    const Actor *actors = reader->report.actors;
    const Plan *plan = reader->launch->plan;
    /* A compare-and-swap loop starts from a plain read, and the swap fails if that was stale. */
    for (guint i = 0; i < 2; i++)
        if (is_plain_read(&actors[i]) &&
            (calls(&actors[!i], "cmpxchg") || calls(&actors[!i], "compare_exchange")))
            return;
    /* Work-items can hand data over behind a fence and an atomic, an order that Oclgrind does not know.
     * Within a group that takes a lock; a fence alone is a barrier gone wrong. */
    gboolean is_between_groups = reader->address.buffer && !share_a_group(reader);
    if (plan_has_trait(plan, is_between_groups ? TRAIT_MAY_VARY : TRAIT_MAY_LOCK) &&
        (reader->launch->saw_fence || plan_has_trait(plan, TRAIT_ORDERS_MEMORY))) {
        check_not_run(reader->sightings->check, reason_new(REASON_SIMULATOR_NO_FENCES));
        return;
    }
    add_number(add_fault(reader, FAULT_RACE, REASON_SIMULATED_RACE, cause_of_race(reader)), "both_write",
               g_str_has_prefix(reader->report.lines[0], "Write-write"));
}

static void judge_divergence(Reader *reader) {
    Reason *reason =
        add_fault(reader, FAULT_BARRIER_DIVERGENCE, REASON_SIMULATED_DIVERGENCE, LIKELY_SKIPPED_BARRIER);
    guint64 items = report_number_after(&reader->report, " out of ", 10);
    add_number(reason, "is_copy", strstr(reader->report.lines[0], "async copy") != NULL);
    add_number(reason, "reached", items ? (double)report_number_after(&reader->report, "Only ", 10) : NAN);
    add_number(reason, "group", items ? (double)items : NAN);
}

static void judge_misalignment(Reader *reader) {
    add_fault(reader, FAULT_UNDEFINED, REASON_MISALIGNED, LIKELY_MISALIGNED);
}

static void judge_unwaited_copy(Reader *reader) {
    add_fault(reader, FAULT_UNDEFINED, REASON_UNWAITED_COPY, LIKELY_NO_WAIT);
}

static void judge_invalid_event(Reader *reader) {
    add_fault(reader, FAULT_UNDEFINED, REASON_INVALID_EVENT, LIKELY_NONE);
}

static void blame_unset(const Reader *reader) {
    Reason *reason = add_fault(reader, FAULT_UNINITIALIZED, REASON_SIMULATED_UNSET, LIKELY_UNSET_VALUE);
    const Reason *origin = reader->sightings->unset_store;
    if (reason && origin)
        with_number(with_text(reason, "other_file", json_get_text(origin->facts, "file")), "other_line",
                    json_get_number(origin->facts, "line"));
}

static void keep_first(Reason **first, const Reader *reader) {
    if (!*first)
        *first = reason_of_report(REASON_SIMULATED_UNSET, reader->launch, &reader->report);
}

static void count_user(const Reader *reader) {
    size_t id[3];
    const Actor *actor = &reader->report.actors[0];
    const size_t *global = reader->launch->step->launch->global;
    excerpt_global_id(reader->launch->excerpt, actor->group, actor->local, id);
    g_hash_table_add(reader->users, GSIZE_TO_POINTER(id[0] + global[0] * (id[1] + global[1] * id[2])));
}

static gboolean takes_scratch(const Launch *launch) {
    for (guint i = 0; i < launch->arguments->len; i++) {
        const Buffer *buffer = launch_argument(launch, i)->buffer;
        if (buffer && buffer->role == ROLE_SCRATCH)
            return TRUE;
    }
    return FALSE;
}

/* Storing an unset value in local or scratch memory does no harm by itself, and Oclgrind follows it there. */
static void judge_unset_store(Reader *reader) {
    const Buffer *buffer = reader->address.buffer;
    Sightings *sightings = reader->sightings;
    /* The copy of a struct is reported at its source, so only the instruction tells where it goes. */
    if (calls(&reader->report.actors[0], "llvm.memcpy.p1")) {
        keep_first(&sightings->unset_use, reader);
        if (!takes_scratch(reader->launch->step->launch) && !reader->launch->has_open_results)
            count_user(reader);
    } else if (buffer && buffer->role == ROLE_SCRATCH) {
        keep_first(&sightings->unset_store, reader);
        sightings->unset_buffers |= buffer_bit(buffer);
    } else if (buffer && reader->launch->has_open_results) {
        keep_first(&sightings->unset_use, reader);
    } else if (buffer) {
        blame_unset(reader);
    }
}

/* Oclgrind reports a branch on an unset value, or a built-in function that gets one, and then forgets it. */
static void judge_unset_use(Reader *reader) {
    const Actor *actor = &reader->report.actors[0];
    keep_first(&reader->sightings->unset_use, reader);
    if (!strstr(actor->instruction, " x ") || !plan_has_trait(reader->launch->plan, TRAIT_SETS_LANES))
        count_user(reader);
}

static void judge_unset_address(Reader *reader) {
    reader->address.buffer = NULL;
    Reason *reason = add_fault(reader, FAULT_UNINITIALIZED, REASON_SIMULATED_UNSET, LIKELY_UNSET_VALUE);
    if (reason)
        json_object_del(reason->facts, "buffer");
}

/* Masks and halos leave some work-items with nothing to compute from. Where all in the first group use an
 * unset value, and they are not just the few of a tiny range, it is no such leftover. */
static gboolean all_items_use_unset(const Reader *reader) {
    enum { MORE_THAN_A_HALO = 16 };
    const Launch *launch = reader->launch->step->launch;
    const size_t *size = reader->launch->excerpt->group_size;
    size_t group = size[0] * size[1] * size[2];
    if (group == 1)
        return g_hash_table_size(reader->users) >= (reader->launch->scope == SCOPE_ALL
                                                        ? launch_items(launch)
                                                        : reader->launch->excerpt->pieces->len);
    size_t users = 0;
    for (size_t z = 0; z < MIN(size[2], launch->range[2]); z++)
        for (size_t y = 0; y < MIN(size[1], launch->range[1]); y++)
            for (size_t x = 0; x < MIN(size[0], launch->range[0]); x++, users++)
                if (!g_hash_table_contains(
                        reader->users, GSIZE_TO_POINTER(x + launch->global[0] * (y + launch->global[1] * z))))
                    return FALSE;
    return users >= MIN(group, MORE_THAN_A_HALO);
}

static void give_up(Reader *reader) {
    reader->sightings->fatal = g_strdup(reader->report.lines[1] ? reader->report.lines[1] : "");
}

static const struct {
    const char *start; /* of the heading */
    void (*judge)(Reader *reader);
} JUDGES[] = {
    {"Invalid read of size", judge_access},
    {"Invalid write of size", judge_access},
    {"Index (", judge_index},
    {"Read-write data race", judge_race},
    {"Write-write data race", judge_race},
    {"Work-group divergence", judge_divergence},
    {"Invalid memory ", judge_misalignment},
    {"Unaligned address", judge_misalignment},
    {"Work-item finished without waiting", judge_unwaited_copy},
    {"Invalid wait event", judge_invalid_event},
    {"Uninitialized value written", judge_unset_store},
    {"Uninitialized address", judge_unset_address},
    {"Controlflow depends on uninitialized", judge_unset_use},
    {"Instruction depends on an uninitialized", judge_unset_use},
    {"OCLGRIND FATAL ERROR", give_up},
};

void reports_judge(GBytes *log, const SimulatedLaunch *launch, Sightings *sightings) {
    g_autoptr(GHashTable) users = g_hash_table_new(NULL, NULL);
    Reader reader = {launch, sightings, .users = users};
    size_t size = 0;
    const char *text = g_bytes_get_data(log, &size);
    for (const char *end = size ? text + size : text;
         !sightings->fatal && !sightings->left_window && log_next_report(&text, end, &reader.report);) {
        reader.address = address_of(launch, &reader.report);
        for (size_t i = 0; i < G_N_ELEMENTS(JUDGES); i++)
            if (g_str_has_prefix(reader.report.lines[0], JUDGES[i].start))
                JUDGES[i].judge(&reader);
    }
    report_clear(&reader.report);
    if (g_hash_table_size(users) && all_items_use_unset(&reader))
        sightings_blame_unset_use(sightings);
}

void sightings_blame_unset_use(Sightings *sightings) {
    Reason *use = g_steal_pointer(&sightings->unset_use);
    use->cause = LIKELY_UNSET_VALUE;
    if (check_has_kind(sightings->check, FAULT_UNINITIALIZED))
        reasons_free(use);
    else
        check_add_fault(sightings->check, FAULT_UNINITIALIZED, json_get_text(use->facts, "buffer"), use);
}

void sightings_clear(Sightings *sightings) {
    g_clear_pointer(&sightings->check, check_free);
    g_free(sightings->fatal);
    reasons_free(sightings->unset_use);
    reasons_free(sightings->unset_store);
    *sightings = (Sightings){0};
}
