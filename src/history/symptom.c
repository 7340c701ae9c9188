#include "history/symptom.h"

#include <math.h>

#include "support/error.h"

void symptom_free(Symptom *symptom) {
    g_free(symptom->row);
    g_free(symptom->unit);
    g_free(symptom->note);
    g_free(symptom);
}

typedef enum { ASK_CASES, ASK_TIMED } Asking;

static gboolean is_asked(const Unit *unit, Asking asking) {
    return asking == ASK_TIMED ? unit->kind != UNIT_CHECK
                               : unit->kind != UNIT_LOAD && unit->kind != UNIT_COLD_LOAD;
}

static char **chosen_units(const Lab *lab, const Survey *survey, Asking asking) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < survey->units->len; i++) {
        const Unit *unit = survey->units->pdata[i];
        if (is_asked(unit, asking) && lab_wants_unit(lab, unit))
            g_strv_builder_add(names, unit->name);
    }
    return g_strv_builder_end(names);
}

static const Fault *new_fault(const Check *base, const Check *head) {
    for (guint i = 0; i < head->faults->len; i++) {
        const Fault *fault = head->faults->pdata[i];
        if (fault->standing == STANDING_OPEN && !(base && check_find_fault(base, fault->kind, fault->buffer)))
            return fault;
    }
    return head->faults->len ? head->faults->pdata[0] : NULL;
}

static void take_fault(Symptom *symptom, const Run *run) {
    const Check *checks[SIDE_COUNT];
    for (guint position = 0; !symptom->is_present && run_next_case(run, &position, checks);) {
        CheckChange change = check_change(checks[SIDE_BASE], checks[SIDE_HEAD]);
        if (change != CHANGE_NEWLY_FAILS && change != CHANGE_NEWLY_SKIPPED)
            continue;
        const Check *head = checks[SIDE_HEAD];
        const Fault *fault = change == CHANGE_NEWLY_FAILS ? new_fault(checks[SIDE_BASE], head) : NULL;
        *symptom = (Symptom){.row = g_strdup(head->name),
                             .unit = g_strdup(head->name),
                             .is_present = TRUE,
                             .is_fault = TRUE,
                             .is_skip = change == CHANGE_NEWLY_SKIPPED,
                             .kind = fault ? fault->kind : FAULT_KIND_COUNT,
                             .note = g_strdup(fault ? fault->message : head->reason),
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
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        if (lab_passes_filters(lab, outcome->name) &&
            (!worst || badness(outcome, metric) > badness(worst, metric)))
            worst = outcome;
    }
    const Unit *unit = worst ? survey_find(bad, worst->name) : NULL;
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
    g_auto(GStrv) cases = chosen_units(lab, bad, ASK_CASES);
    g_auto(GStrv) timed = chosen_units(lab, bad, ASK_TIMED);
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
    const Unit *unit = survey_find(subject, symptom->unit);
    gboolean is_yet_to_come = !unit && !subject->problem && !survey_find(good, symptom->unit);
    *health = is_yet_to_come ? HEALTH_GOOD : HEALTH_UNKNOWN;
    if (!unit || unit->problem)
        return TRUE;
    return (symptom->is_fault ? test_fault : test_speed)(symptom, lab, good, subject, health, error);
}
