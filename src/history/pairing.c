#include "history/pairing.h"

#include "support/error.h"

static GPtrArray *outcomes_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
}

Outcome *pairing_find(const GPtrArray *outcomes, const char *name) {
    for (guint i = 0; i < outcomes->len; i++)
        if (g_str_equal(((const Outcome *)outcomes->pdata[i])->name, name))
            return outcomes->pdata[i];
    return NULL;
}

LinkRecord pairing_record(const Outcome *outcome, const char *commit, const char *base) {
    return (LinkRecord){outcome->name,
                        commit,
                        base,
                        outcome->kind,
                        {outcome->figures[METRIC_DEVICE], outcome->figures[METRIC_WALL]},
                        outcome->note,
                        outcome->run_id};
}

/* A row that the head no longer has is a unit of the base alone. */
static const char *unit_name_of(const Survey *head, const char *row) {
    const Unit *unit = catalog_find(head->catalog, row);
    return unit ? unit->name : row;
}

static void add_outcomes(GPtrArray *outcomes, const Run *run, const Survey *head, const char *const *names) {
    for (; run->kind == RUN_CHECK && *names; names++)
        g_ptr_array_add(outcomes, outcome_of_check(*names, run_find_check(run, *names, SIDE_HEAD)));
    for (guint i = 0; i < run->rows->len; i++) {
        const Row *row = run->rows->pdata[i];
        if (g_strv_contains(names, unit_name_of(head, row->name)))
            g_ptr_array_add(outcomes, outcome_new(run, row));
    }
}

/* A mistake in one case's Lua stops the whole run, so then each unit is tried by itself. */
static gboolean run_once(Lab *lab, const Survey *base, const Survey *head, const char *const *names,
                         gboolean timed, GPtrArray *outcomes, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Run) run = lab_run(lab, base, head, names, timed, &failure);
    if (run) {
        add_outcomes(outcomes, run, head, names);
        return TRUE;
    }
    if (!g_error_matches(failure, CLGAUGE_ERROR, ERROR_BUILD)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (!names[1])
        g_ptr_array_add(outcomes, outcome_failed(names[0], failure->message));
    for (guint i = 0; names[1] && names[i]; i++)
        if (!run_once(lab, base, head, (const char *const[]){names[i], NULL}, timed, outcomes, error))
            return FALSE;
    return TRUE;
}

/* The units of the rows that are still open, ending with NULL. */
static GPtrArray *open_units(const Lab *lab, const Survey *head, const GPtrArray *outcomes) {
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        const char *name = unit_name_of(head, outcome->name);
        if (outcome_is_open(outcome, lab->request.metric) && !g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (gpointer)name);
    }
    g_ptr_array_add(names, NULL);
    return names;
}

/* One comparison in a hundred shows a false change, and a history has hundreds. */
static gboolean confirm(Lab *lab, const Survey *base, const Survey *head, GPtrArray *outcomes,
                        GError **error) {
    for (;;) {
        g_autoptr(GPtrArray) names = open_units(lab, head, outcomes);
        g_autoptr(GPtrArray) again = outcomes_new();
        if (!names->pdata[0])
            return TRUE;
        if (!run_once(lab, base, head, (const char *const *)names->pdata, TRUE, again, error))
            return FALSE;
        for (guint i = 0; i < outcomes->len; i++) {
            Outcome *outcome = outcomes->pdata[i];
            const Outcome *other = pairing_find(again, outcome->name);
            if (outcome_is_open(outcome, lab->request.metric))
                outcome_add(outcome, other ? other : &(Outcome){.kind = LINK_UNTIMED});
        }
    }
}

GPtrArray *pairing_measure(Lab *lab, const Survey *base, const Survey *head, const char *const *names,
                           Rigour rigour, GError **error) {
    g_autoptr(GPtrArray) outcomes = outcomes_new();
    gboolean done = run_once(lab, base, head, names, rigour != PAIR_NEVER, outcomes, error) &&
                    (rigour != PAIR_CONFIRMED || confirm(lab, base, head, outcomes, error));
    return done ? g_steal_pointer(&outcomes) : NULL;
}
