#include "model/conclusion.h"

const char *const CONCLUSION_NAMES[] = {"pass", "review", "fail", NULL};
const char *const DOUBT_NAMES[] = {
    "none", "not-compared", "results-changed", "workload-changed", "coverage-lost", "undecided", NULL};

DoubtKind doubt_raised_by(const Reason *note) {
    static const DoubtKind RAISED[REASON_KIND_COUNT] = {
        [REASON_UNPROVED_GAIN] = DOUBT_NOT_COMPARED,
        [REASON_BASE_DID_NOT_RUN] = DOUBT_NOT_COMPARED,
        [REASON_FAILS_EITHER_WAY] = DOUBT_NOT_COMPARED,
        [REASON_RESULTS_VARY] = DOUBT_NOT_COMPARED,
        [REASON_NOT_FINITE] = DOUBT_NOT_COMPARED,
        [REASON_NEW_LEFTOVERS] = DOUBT_NOT_COMPARED,
        [REASON_TIMES_INCOMPLETE] = DOUBT_NOT_COMPARED,
        [REASON_SHARDS_MISSING] = DOUBT_NOT_COMPARED,
        [REASON_NOTHING_RAN] = DOUBT_NOT_COMPARED,
        [REASON_OTHER_RESULTS] = DOUBT_RESULTS_CHANGED,
        [REASON_FAILS_BASE_SUITE] = DOUBT_RESULTS_CHANGED,
        [REASON_WORKLOAD_CHANGED] = DOUBT_WORKLOAD_CHANGED,
        [REASON_NEWLY_EXCUSED] = DOUBT_COVERAGE_LOST,
        [REASON_NO_LONGER_FITS] = DOUBT_COVERAGE_LOST,
        [REASON_NO_LONGER_SIMULATED] = DOUBT_COVERAGE_LOST,
        [REASON_UNDECIDED] = DOUBT_UNDECIDED,
    };
    return RAISED[note->kind];
}

typedef struct {
    Conclusion conclusion;
    GHashTable *kinds; /* from a name to a bit for each kind of doubt that it has */
    gboolean anything_ran;
} Weighing;

static void clear_doubt(gpointer doubt) {
    reasons_free(((Doubt *)doubt)->reason);
}

/* It takes the note. A gain is unproved because of any other doubt that the case has, so that says it all. */
static void add_doubt(Weighing *weighing, const char *name, Reason *note) {
    Doubt doubt = {doubt_raised_by(note), name, note};
    guint kinds = name ? GPOINTER_TO_UINT(g_hash_table_lookup(weighing->kinds, name)) : 0;
    if (!doubt.kind || kinds & 1U << doubt.kind || (kinds && note->kind == REASON_UNPROVED_GAIN)) {
        reasons_free(note);
        return;
    }
    if (name)
        g_hash_table_insert(weighing->kinds, (gpointer)name, GUINT_TO_POINTER(kinds | 1U << doubt.kind));
    g_array_append_val(weighing->conclusion.doubts, doubt);
}

static void weigh_case(Weighing *weighing, const Check *const checks[SIDE_COUNT]) {
    CheckChange change = check_change(checks[SIDE_BASE], checks[SIDE_HEAD]);
    weighing->conclusion.new_fault |= change == CHANGE_NEWLY_FAILS;
    weighing->conclusion.newly_skipped |= change == CHANGE_NEWLY_SKIPPED;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        weighing->anything_ran |=
            check_is(checks[side], STATUS_PASSED) || check_is(checks[side], STATUS_KNOWN);
        for (guint i = 0; checks[side] && i < checks[side]->notes->len; i++)
            add_doubt(weighing, checks[side]->name, reasons_copy(checks[side]->notes->pdata[i]));
    }
}

static void weigh_row(Weighing *weighing, const Run *run, const Row *row, const Result *result) {
    weighing->conclusion.slower |= result->verdict == VERDICT_SLOWER;
    /* A report from elsewhere may have no checks to tell whose fault it is. */
    weighing->conclusion.new_fault |= result->verdict == VERDICT_FAILED && !run->checks->len;
    weighing->anything_ran |= result->verdict != VERDICT_FAILED && result->verdict != VERDICT_SKIPPED;
    for (const Reason *note = result->notes; note; note = note->next)
        if (doubt_raised_by(note))
            add_doubt(weighing, row->name,
                      reasons_copy(&(Reason){note->kind, note->cause, note->facts, NULL}));
}

Conclusion run_conclusion(const Run *run, Metric metric) {
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    Weighing weighing = {.conclusion.doubts = g_array_new(FALSE, FALSE, sizeof(Doubt)), .kinds = kinds};
    Conclusion *found = &weighing.conclusion;
    g_array_set_clear_func(found->doubts, clear_doubt);
    const Check *checks[SIDE_COUNT];
    for (guint position = 0; run_next_case(run, &position, checks);)
        weigh_case(&weighing, checks);
    for (guint i = 0; i < run->rows->len; i++)
        weigh_row(&weighing, run, run->rows->pdata[i], &((const Row *)run->rows->pdata[i])->results[metric]);
    gboolean fails = found->new_fault || found->newly_skipped || found->slower;
    if (run->missing_shards->len)
        add_doubt(&weighing, NULL, reason_new(REASON_SHARDS_MISSING));
    if (!fails && !weighing.anything_ran && (run->checks->len || run->rows->len))
        add_doubt(&weighing, NULL, reason_new(REASON_NOTHING_RAN));
    found->kind = fails ? CONCLUSION_FAIL : found->doubts->len ? CONCLUSION_REVIEW : CONCLUSION_PASS;
    return *found;
}

void conclusion_clear(Conclusion *conclusion) {
    g_clear_pointer(&conclusion->doubts, g_array_unref);
}
