#include "history/symptom.h"

#include <math.h>

#include "report/wording.h"
#include "support/error.h"

void symptom_free(Symptom *symptom) {
    g_free(symptom->row);
    g_free(symptom->unit);
    g_free(symptom->note);
    g_free(symptom);
}

typedef enum { PICK_CASES, PICK_TIMED } Pick;

static char **chosen_units(const Lab *lab, const Survey *survey, Pick pick) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; survey->catalog && i < survey->catalog->units->len; i++) {
        const Unit *unit = survey->catalog->units->pdata[i];
        if ((pick == PICK_TIMED ? unit_is_timed(unit) : unit->kind != UNIT_LOAD) && lab_wants_unit(lab, unit))
            g_strv_builder_add(names, unit->name);
    }
    return g_strv_builder_end(names);
}

static void take_fault(Symptom *symptom, const Run *run) {
    const Check *checks[SIDE_COUNT];
    for (guint position = 0; !symptom->is_present && run_next_case(run, &position, checks);) {
        CheckChange change = check_change(checks[SIDE_BASE], checks[SIDE_HEAD]);
        if (change != CHANGE_NEWLY_FAILS && change != CHANGE_NEWLY_SKIPPED)
            continue;
        const Check *head = checks[SIDE_HEAD];
        const Fault *fault = change == CHANGE_NEWLY_FAILS ? check_new_fault(checks[SIDE_BASE], head) : NULL;
        *symptom = (Symptom){.row = g_strdup(head->name),
                             .unit = g_strdup(head->name),
                             .is_present = TRUE,
                             .is_fault = TRUE,
                             .is_skip = change == CHANGE_NEWLY_SKIPPED,
                             .kind = fault ? fault->kind : FAULT_KIND_COUNT,
                             .note = reasons_describe(fault ? fault->reason : head->reason),
                             .figures = {VERDICT_FAILED, NAN, NAN, NAN}};
    }
}

static double badness(const Outcome *outcome, Metric metric) {
    const Figures *figures = &outcome->figures[metric];
    enum { ABOVE_ANY_GROWTH = 1000 };
    if (outcome->kind != LINK_PAIRED || isnan(figures->growth))
        return -INFINITY;
    return figures->growth + (figures->verdict == VERDICT_SLOWER ? ABOVE_ANY_GROWTH : 0);
}

static gboolean refuse_unpaired(const Outcome *outcome, GError **error) {
    if (outcome->kind == LINK_WORKLOAD)
        return fail(error,
                    "%s does other work at the two commits, so their times cannot be compared; give all "
                    "commits one suite with --suite-from head",
                    outcome->name);
    return fail(error, "%s cannot be timed at both commits%s%s; start from one where it runs", outcome->name,
                outcome->note ? ": " : "", outcome->note ? outcome->note : "");
}

static gboolean take_worst_row(Symptom *symptom, const Lab *lab, const Survey *bad, const GPtrArray *outcomes,
                               GError **error) {
    Metric metric = lab->request.metric;
    const Outcome *worst = NULL;
    for (guint i = 0; i < outcomes->len; i++)
        filter_learn(lab->filter, ((const Outcome *)outcomes->pdata[i])->name);
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        if (filter_takes_row(lab->filter, NULL, outcome->name) &&
            (!worst || badness(outcome, metric) > badness(worst, metric)))
            worst = outcome;
    }
    const Unit *unit = worst ? catalog_find(bad->catalog, worst->name) : NULL;
    if (!unit)
        return fail(error, "--filter \"%s\" matches no row that the bad commit gives",
                    lab->request.filters[0]);
    if (isinf(badness(worst, metric)))
        return refuse_unpaired(worst, error);
    *symptom = (Symptom){.row = g_strdup(worst->name),
                         .unit = g_strdup(unit->name),
                         .is_present = worst->figures[metric].verdict == VERDICT_SLOWER,
                         .figures = worst->figures[metric],
                         .threshold_pct = worst->threshold_pct};
    return TRUE;
}

static gboolean check_loads(const Survey *survey, GError **error) {
    return !survey->problem || fail(error, "the suite does not load at %s; name a commit beside it. %s",
                                    survey->tree->label, survey->problem);
}

Symptom *symptom_find(Lab *lab, const Survey *good, const Survey *bad, GError **error) {
    if (!check_loads(good, error) || !check_loads(bad, error))
        return NULL;
    g_auto(GStrv) cases = chosen_units(lab, bad, PICK_CASES);
    g_auto(GStrv) timed = chosen_units(lab, bad, PICK_TIMED);
    if (!*cases && !*timed)
        return fail_null(error, "--filter \"%s\" matches no case at %s; `clgauge list` prints the names",
                         lab->request.filters[0], bad->tree->label);
    g_autoptr(Symptom) symptom = g_new0(Symptom, 1);
    g_autoptr(Run) run = *cases ? lab_run(lab, good, bad, (const char *const *)cases, FALSE, error) : NULL;
    if (*cases && !run)
        return NULL;
    if (run)
        take_fault(symptom, run);
    if (!symptom->is_present && !*timed)
        *symptom =
            (Symptom){.row = g_strdup(*cases), .is_fault = TRUE, .figures = {VERDICT_SAME, NAN, NAN, NAN}};
    if (symptom->is_fault)
        return g_steal_pointer(&symptom);
    g_autoptr(GPtrArray) outcomes =
        pairing_measure(lab, good, bad, (const char *const *)timed, PAIR_CONFIRMED, error);
    return outcomes && take_worst_row(symptom, lab, bad, outcomes, error) ? g_steal_pointer(&symptom) : NULL;
}

Outcome *symptom_time(const Symptom *symptom, Lab *lab, const Survey *base, const Survey *head, Rigour rigour,
                      GError **error) {
    g_autoptr(GPtrArray) outcomes =
        pairing_measure(lab, base, head, (const char *const[]){symptom->unit, NULL}, rigour, error);
    if (!outcomes)
        return NULL;
    guint position = 0;
    return g_ptr_array_find(outcomes, pairing_find(outcomes, symptom->row), &position)
               ? g_ptr_array_steal_index(outcomes, position)
               : outcome_failed(symptom->row, "the commit gives no such row");
}

/* A commit is bad where it has more than half of the slowdown. */
static gboolean test_speed(const Symptom *symptom, Lab *lab, const Survey *good, const Survey *subject,
                           Health *health, GError **error) {
    enum { MOST_RUNS = 3 };
    double half = symptom->figures.growth / 2;
    g_autoptr(Outcome) outcome = symptom_time(symptom, lab, good, subject, PAIR_ONCE, error);
    if (!outcome)
        return FALSE;
    const Figures *figures = &outcome->figures[lab->request.metric];
    while (fabs(figures->growth - half) < figures->margin && outcome->runs < MOST_RUNS) {
        g_autoptr(Outcome) again = symptom_time(symptom, lab, good, subject, PAIR_ONCE, error);
        if (!again)
            return FALSE;
        outcome_add(outcome, again);
    }
    *health = isnan(figures->growth) ? HEALTH_UNKNOWN : figures->growth > half ? HEALTH_BAD : HEALTH_GOOD;
    return TRUE;
}

/* A commit that fails in another way may hide the fault. */
static Health health_by_checks(const Symptom *symptom, const Check *base, const Check *head) {
    CheckChange change = check_change(base, head);
    if (change == CHANGE_NEWLY_SKIPPED)
        return symptom->is_skip ? HEALTH_BAD : HEALTH_UNKNOWN;
    if (change != CHANGE_NEWLY_FAILS)
        return HEALTH_GOOD;
    gboolean is_alike = symptom->kind == FAULT_KIND_COUNT || check_has_kind(head, symptom->kind);
    return is_alike && !symptom->is_skip ? HEALTH_BAD : HEALTH_UNKNOWN;
}

static gboolean test_fault(const Symptom *symptom, Lab *lab, const Survey *good, const Survey *subject,
                           Health *health, GError **error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(Run) run =
        lab_run(lab, good, subject, (const char *const[]){symptom->unit, NULL}, FALSE, &failure);
    if (run)
        *health = health_by_checks(symptom, run_find_check(run, symptom->unit, SIDE_BASE),
                                   run_find_check(run, symptom->unit, SIDE_HEAD));
    if (run || g_error_matches(failure, CLGAUGE_ERROR, ERROR_BUILD))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

gboolean symptom_test(const Symptom *symptom, Lab *lab, const Survey *good, const Survey *subject,
                      Health *health, GError **error) {
    const Unit *unit = catalog_find(subject->catalog, symptom->unit);
    gboolean is_yet_to_come = !unit && !subject->problem && !catalog_find(good->catalog, symptom->unit);
    *health = is_yet_to_come ? HEALTH_GOOD : HEALTH_UNKNOWN;
    if (!unit || unit_problem(unit))
        return TRUE;
    return (symptom->is_fault ? test_fault : test_speed)(symptom, lab, good, subject, health, error);
}
