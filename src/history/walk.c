#include "history/walk.h"

#include "history/row_states.h"
#include "report/wording.h"

/* Unchanged links cost nothing to make again, so they wait for the next transaction. */
enum { MOST_PENDING = 20000 };

typedef struct {
    Lab *lab;
    const Span *span;
    RowStates *states;
    Survey *survey; /* of this commit, or of an earlier one that differs in nothing that matters */
    int position;
} Walk;

/* A restart is an own run of a case whose results are not its base's. */
typedef enum { ACTION_NOTHING, ACTION_CHECK, ACTION_PAIR, ACTION_OWN_RUN, ACTION_RESTART } Action;

/* A unit to measure at this commit. */
typedef struct {
    const char *name;
    Action action;
    int base; /* NO_BASE but for a pair */
} Pending;

static const Commit *commit_of(const Walk *walk, int position) {
    return commit_at(walk->states->history->commits, position);
}

static Survey *survey_at(const Walk *walk, int position, GError **error) {
    return lab_survey(walk->lab, commit_of(walk, position)->hash, error);
}

static gboolean is_open(const Walk *walk, const RowState *row) {
    return row->last != walk->position && row->last != NO_BASE && row->verdict != VERDICT_REMOVED;
}

static void repeat_link(const Walk *walk, RowState *row) {
    /* Such a row may be another suite's, so a commit that changes nothing says nothing of it. */
    if (walk->survey->catalog && !catalog_find(walk->survey->catalog, row->name))
        return;
    if (row->good == row->last)
        row_states_add_unchanged(walk->states, row);
    else
        row_states_add_untimed(walk->states, row, row->verdict, row->note);
}

/* Links the unit's row without measuring where that can be done. */
static gboolean assess(const Walk *walk, RowState *row, Action *action, GError **error) {
    *action = ACTION_OWN_RUN;
    g_autoptr(Survey) good = row->good == NO_BASE ? NULL : survey_at(walk, row->good, error);
    if (row->good != NO_BASE && !good)
        return FALSE;
    if (good && survey_same_outcome(good, walk->survey, row->name)) {
        row_states_add_unchanged(walk->states, row);
        *action = ACTION_NOTHING;
        return TRUE;
    }
    const Unit *before = good ? catalog_find(good->catalog, row->name) : NULL;
    if (before && !unit_problem(before))
        *action = survey_same_work(good, walk->survey, row->name) ? ACTION_CHECK : ACTION_PAIR;
    if (row->last == row->good || !is_open(walk, row))
        return TRUE;
    g_autoptr(Survey) broken = survey_at(walk, row->last, error);
    if (broken && survey_same_outcome(broken, walk->survey, row->name)) {
        repeat_link(walk, row);
        *action = ACTION_NOTHING;
    }
    return broken != NULL;
}

/* A case that the commit drops is paired one last time, with the suite of the commit before. */
static gboolean list_dropped(const Walk *walk, GArray *pending, GError **error) {
    for (guint i = 0; walk->survey->catalog && i < walk->states->rows->len; i++) {
        const RowState *row = walk->states->rows->pdata[i];
        if (!is_open(walk, row) || row->good != row->last || catalog_find(walk->survey->catalog, row->name))
            continue;
        g_autoptr(Survey) good = survey_at(walk, row->good, error);
        if (!good)
            return FALSE;
        const Unit *unit = catalog_find(good->catalog, row->name);
        if (unit && unit->kind == UNIT_KERNEL)
            g_array_append_vals(pending, &(Pending){row->name, ACTION_PAIR, row->good}, 1);
    }
    return TRUE;
}

static gboolean list_pending(const Walk *walk, GArray *pending, GError **error) {
    for (guint i = 0; walk->survey->catalog && i < walk->survey->catalog->units->len; i++) {
        const Unit *unit = walk->survey->catalog->units->pdata[i];
        RowState *row = lab_wants_unit(walk->lab, unit) ? row_states_get(walk->states, unit->name) : NULL;
        /* A row is also stored as removed by tracking with other suites. */
        if (!row || (row->last == walk->position && row->verdict != VERDICT_REMOVED))
            continue;
        Action action = ACTION_NOTHING;
        if (unit_problem(unit))
            row_states_add_untimed(walk->states, row, VERDICT_FAILED, unit_problem(unit));
        else if (!assess(walk, row, &action, error))
            return FALSE;
        Pending item = {unit->name, action, action == ACTION_PAIR ? row->good : NO_BASE};
        if (action != ACTION_NOTHING)
            g_array_append_val(pending, item);
    }
    return TRUE;
}

/* Takes the items that share the first one's need and base. Their names end with NULL. */
static GPtrArray *take_batch(GArray *pending, Pending first) {
    GPtrArray *names = g_ptr_array_new();
    for (guint i = pending->len; i-- > 0;) {
        const Pending *item = &g_array_index(pending, Pending, i);
        if (item->action != first.action || item->base != first.base)
            continue;
        g_ptr_array_add(names, (gpointer)item->name);
        g_array_remove_index(pending, i);
    }
    g_ptr_array_add(names, NULL);
    return names;
}

static gboolean measure_batch(const Walk *walk, GArray *pending, GError **error) {
    Pending first = g_array_index(pending, Pending, 0);
    Rigour rigour = first.action == ACTION_CHECK ? PAIR_NEVER : PAIR_CONFIRMED;
    g_autoptr(GPtrArray) names = take_batch(pending, first);
    g_autoptr(Survey) base = first.base == NO_BASE ? NULL : survey_at(walk, first.base, error);
    g_autoptr(Survey) head = base || first.base == NO_BASE ? survey_at(walk, walk->position, error) : NULL;
    g_autoptr(GPtrArray) outcomes =
        head ? pairing_measure(walk->lab, base, head, (const char *const *)names->pdata, rigour, error)
             : NULL;
    if (!outcomes)
        return FALSE;
    for (guint i = outcomes->len; i-- > 0;) {
        Outcome *outcome = outcomes->pdata[i];
        const Unit *unit = catalog_find(walk->survey->catalog, outcome->name);
        if (first.action == ACTION_RESTART && outcome->kind == LINK_START) {
            outcome->has_other_results = TRUE;
            outcome->note = reasons_describe(&(Reason){.kind = REASON_RESULTS_CHANGED});
        }
        if (!unit && outcome->figures[walk->lab->request.metric].verdict != VERDICT_SLOWER) {
            g_ptr_array_remove_index(outcomes, i);
            continue;
        }
        if (!base || !unit || !outcome->needs_own_run) {
            row_states_add(walk->states, outcome);
            continue;
        }
        Pending again = {unit->name, outcome->has_other_results ? ACTION_RESTART : ACTION_OWN_RUN, NO_BASE};
        g_array_append_val(pending, again);
        g_ptr_array_remove_index(outcomes, i);
    }
    const Span *span = walk->span;
    guint total = (guint)(span->last - span->first + 1);
    span->listen(&(TrackNews){commit_of(walk, walk->position), NULL,
                              MIN((guint)(walk->position - span->first + 1), total), total,
                              walk->lab->request.metric, outcomes});
    return TRUE;
}

/* Rows that the commit has no unit for, and those of a command that its run did not give. */
static void link_the_rest(const Walk *walk) {
    for (guint i = 0; i < walk->states->rows->len; i++) {
        RowState *row = walk->states->rows->pdata[i];
        if (!is_open(walk, row))
            continue;
        const Unit *unit = catalog_find(walk->survey->catalog, row->name);
        const RowState *owner = unit ? row_states_get(walk->states, unit->name) : NULL;
        if (owner && owner->last != walk->position)
            continue;
        if (walk->survey->problem)
            row_states_add_untimed(walk->states, row, VERDICT_FAILED, walk->survey->problem);
        else if (owner && owner->good != walk->position)
            row_states_add_untimed(walk->states, row, owner->verdict, owner->note);
        else if (owner && owner->kind == LINK_UNCHANGED)
            row_states_add_unchanged(walk->states, row);
        else
            row_states_add_untimed(walk->states, row, VERDICT_REMOVED, NULL);
    }
}

/* Whether the commit differs from the one just walked in nothing that a row depends on. */
static gboolean find_quiet(const Walk *walk, int position, gboolean *quiet, GError **error) {
    *quiet = FALSE;
    if (!walk->survey || position != walk->position + 1)
        return TRUE;
    g_autoptr(GArray) touches =
        log_touches(commit_of(walk, walk->position)->hash, commit_of(walk, position)->hash, error);
    *quiet = touches && !survey_is_touched(walk->survey, touches);
    return touches != NULL;
}

static gboolean visit(Walk *walk, int position, GError **error) {
    gboolean quiet = FALSE;
    if (!find_quiet(walk, position, &quiet, error))
        return FALSE;
    walk->position = position;
    row_states_advance(walk->states, position);
    if (quiet) {
        for (guint i = 0; i < walk->states->rows->len; i++)
            if (is_open(walk, walk->states->rows->pdata[i]))
                repeat_link(walk, walk->states->rows->pdata[i]);
        return walk->states->pending->len < MOST_PENDING || row_states_store(walk->states, error);
    }
    g_clear_pointer(&walk->survey, survey_unref);
    walk->survey = survey_at(walk, position, error);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    if (!walk->survey || !list_pending(walk, pending, error) || !list_dropped(walk, pending, error))
        return FALSE;
    gboolean measures = pending->len > 0;
    while (pending->len)
        if (!measure_batch(walk, pending, error))
            return FALSE;
    link_the_rest(walk);
    return !measures || row_states_store(walk->states, error);
}

/* The first commit after the span that was tracked before it, and so has to be joined to it; or NO_BASE. */
static int find_sequel(const RowStates *states) {
    int sequel = NO_BASE;
    for (guint i = 0; i < states->rows->len; i++) {
        const RowState *row = states->rows->pdata[i];
        const Link *next =
            row->stored && row->next < row->stored->len ? &g_array_index(row->stored, Link, row->next) : NULL;
        if (next && next->base != row->good && (sequel == NO_BASE || next->position < sequel))
            sequel = next->position;
    }
    return sequel;
}

gboolean walk_span(Lab *lab, const History *history, const Span *span, GError **error) {
    g_autoptr(RowStates) states = row_states_new(lab, history);
    Walk walk = {lab, span, states, NULL, NO_BASE};
    gboolean ok = TRUE;
    for (int position = span->first; ok && position <= span->last; position++)
        ok = visit(&walk, position, error);
    int sequel = ok ? find_sequel(states) : NO_BASE;
    if (sequel != NO_BASE)
        ok = visit(&walk, sequel, error);
    g_clear_pointer(&walk.survey, survey_unref);
    return ok && row_states_store(states, error);
}
