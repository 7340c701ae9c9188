#include "units/base_suite.h"

#include "model/conclusion.h"

/* Equal results prove only the promises about results. */
static gboolean may_promise_less(const Plan *base, const Plan *head) {
    g_autofree const Buffer **matches = plan_match_buffers(base, head);
    for (guint i = 0; i < base->buffers->len; i++) {
        const Buffer *buffer = base->buffers->pdata[i];
        if (buffer->role == ROLE_SCRATCH
                ? buffer->expect || buffer->verify
                : matches[i] && (matches[i]->role != buffer->role || (buffer->expect && buffer->verify)))
            return TRUE;
    }
    return head->repeats < base->repeats || base->local_memory->len || base->expected_faults->len;
}

static gboolean is_covered(const Unit *unit) {
    const Version *base = &unit->versions[SIDE_BASE];
    const Version *head = &unit->versions[SIDE_HEAD];
    if (unit->kind == UNIT_LOAD || !base->exists || check_is(unit->checks[SIDE_BASE], STATUS_SKIPPED) ||
        check_change(unit->checks[SIDE_BASE], unit->checks[SIDE_HEAD]) == CHANGE_NEWLY_FAILS)
        return TRUE;
    if (!head->exists || (base->is_timed && !head->is_timed))
        return FALSE;
    if (unit->kind == UNIT_PROGRAM)
        return !unit->caveats.does_other_work;
    return !unit->caveats.is_unproved && !may_promise_less(base->plan, head->plan);
}

GHashTable *base_suite_uncovered(const Catalog *catalog) {
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < catalog->chosen->len; i++) {
        const Unit *unit = catalog->chosen->pdata[i];
        if (!is_covered(unit))
            g_hash_table_add(names, (gpointer)unit->name);
    }
    return names;
}

/* `again` are the second run's checks of the case. */
static void merge_case(Check *own, const Check *const again[SIDE_COUNT]) {
    const Check *head = again[SIDE_HEAD];
    CheckChange change = check_change(again[SIDE_BASE], head);
    const Fault *fault = change == CHANGE_NEWLY_FAILS ? check_new_fault(again[SIDE_BASE], head) : NULL;
    if (!head || change == CHANGE_NEWLY_SKIPPED || change == CHANGE_NEWLY_FAILS) {
        ReasonKind kind = head && check_has_run(head) ? REASON_FAILS_BASE_SUITE : REASON_NO_LONGER_FITS;
        Reason *note = fault ? fault_explaining(kind, fault) : reason_new(kind);
        reasons_add(&note, head && !fault ? reasons_copy(head->reason) : NULL);
        check_note(own, note);
    }
    for (guint i = 0; head && i < head->notes->len; i++)
        if (doubt_raised_by(head->notes->pdata[i]))
            check_note(own, reasons_copy(head->notes->pdata[i]));
}

static void merge_row(gpointer *own, gpointer *again, Metric metric) {
    Row *first = *own;
    Row *second = *again;
    const Result *result = &second->results[metric];
    if (result->verdict == VERDICT_SLOWER && first->results[metric].verdict != VERDICT_SLOWER) {
        row_add_note(second, reason_new(REASON_BY_BASE_SUITE));
        *own = second;
        *again = first;
    } else if (reasons_find(result->notes, REASON_UNDECIDED)) {
        row_add_note(first, reason_new(REASON_UNDECIDED));
    }
}

void base_suite_merge(Run *run, GHashTable *names, Run *second, const GError *failure) {
    g_autoptr(GHashTable) own_checks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) own_rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* The head's check comes later, and so takes the notes wherever there is one. */
    for (guint i = 0; i < run->checks->len; i++)
        g_hash_table_insert(own_checks, ((Check *)run->checks->pdata[i])->name, run->checks->pdata[i]);
    for (guint i = 0; i < run->rows->len; i++)
        g_hash_table_insert(own_rows, g_strdup(((Row *)run->rows->pdata[i])->name),
                            (gpointer)&run->rows->pdata[i]);
    g_autoptr(GList) unfit = second ? NULL : g_hash_table_get_keys(names);
    for (const GList *name = unfit; name; name = name->next) {
        Reason *note = reason_new(REASON_NO_LONGER_FITS);
        note->next = reason_quoting(REASON_ERROR, failure->message);
        check_note(g_hash_table_lookup(own_checks, name->data), note);
    }
    if (!second)
        return;
    const Check *again[SIDE_COUNT];
    for (guint position = 0; run_next_case(second, &position, again);)
        if (again[SIDE_BASE])
            merge_case(g_hash_table_lookup(own_checks, again[SIDE_BASE]->name), again);
    for (guint i = 0; i < second->rows->len; i++) {
        gpointer *own = g_hash_table_lookup(own_rows, ((Row *)second->rows->pdata[i])->name);
        if (own)
            merge_row(own, &second->rows->pdata[i], run->metric);
    }
}
