#include "history/outcome.h"

#include <math.h>
#include <string.h>

#include "report/wording.h"
#include "stats/policy.h"

static gboolean could_not_be_timed(const Check *check) {
    return check_is(check, STATUS_FAILED) || check_is(check, STATUS_SKIPPED);
}

/* With no expect() a case is held to the base's results, which a commit may change on purpose. */
static gboolean only_differs_from_base(const Check *check) {
    return check->faults->len > 0 && check_count_faults(check, REASON_UNLIKE_BASE) == check->faults->len;
}

/* A load leaves out programs that do not build. Counting it would lose what their repair costs. */
static const Check *find_broken_program(const Run *run, const char *load) {
    for (guint i = 0; run_has_base(run) && i < run->checks->len; i++) {
        const Check *head = run->checks->pdata[i];
        const Check *base = run_find_check(run, head->name, SIDE_BASE);
        if (head->side == SIDE_HEAD && check_has_kind(head, FAULT_BUILD) &&
            (base ? !check_has_kind(base, FAULT_BUILD) : g_str_equal(head->name, load)))
            return head;
    }
    return NULL;
}

static const Check *head_check_of(const Run *run, const Row *row) {
    return is_load_name(row->name) ? find_broken_program(run, row->name)
                                   : run_find_check(run, row->name, SIDE_HEAD);
}

/* It takes the note. */
static Outcome *outcome_untimed(const char *name, Verdict verdict, char *note) {
    Outcome *outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.name = g_strdup(name), .kind = LINK_UNTIMED, .note = note, .runs = 1};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        outcome->figures[metric] = (Figures){verdict, NAN, NAN, NAN};
    return outcome;
}

Outcome *outcome_failed(const char *name, const char *problem) {
    return outcome_untimed(name, VERDICT_FAILED, g_strndup(problem, strcspn(problem, "\n")));
}

Outcome *outcome_of_check(const char *name, const Check *check) {
    if (!could_not_be_timed(check)) {
        Outcome *outcome = outcome_untimed(name, VERDICT_SAME, NULL);
        outcome->kind = LINK_UNCHANGED;
        return outcome;
    }
    if (check->status == STATUS_SKIPPED)
        return outcome_untimed(name, VERDICT_SKIPPED, reasons_describe(check->reason));
    const Fault *first = check->faults->len ? check->faults->pdata[0] : NULL;
    return outcome_untimed(name, VERDICT_FAILED,
                           first ? g_strdup(FAULT_KIND_NAMES[first->kind]) : reasons_describe(check->reason));
}

static Outcome *without_time(const Run *run, const Row *row, const Check *check) {
    const Result *result = &row->results[run->metric];
    Verdict verdict = result->verdict == VERDICT_REMOVED || result->verdict == VERDICT_FAILED
                          ? result->verdict
                          : VERDICT_SKIPPED;
    Outcome *outcome = could_not_be_timed(check)
                           ? outcome_of_check(row->name, check)
                           : outcome_untimed(row->name, verdict, reasons_describe(result->notes));
    outcome->has_other_results = could_not_be_timed(check) && only_differs_from_base(check);
    outcome->needs_own_run = could_not_be_timed(check)
                                 ? outcome->has_other_results
                                 : could_not_be_timed(run_find_check(run, row->name, SIDE_BASE));
    return outcome;
}

/* The phase of a whole process that gained or lost the most time in the direction of the whole. */
static char *name_phase(const Row *row, double growth) {
    const Phase *chosen = NULL;
    double most_ns = 0;
    for (guint i = 0; i < row->phases->len; i++) {
        const Phase *phase = row->phases->pdata[i];
        double moved_ns =
            phase->result.spread[SIDE_BASE].median_ns * (1 / phase->result.ratio - 1) * (growth < 0 ? -1 : 1);
        if (moved_ns > most_ns) {
            most_ns = moved_ns;
            chosen = phase;
        }
    }
    g_autoptr(Reason) moved =
        chosen ? with_text(reason_new(REASON_PHASE_MOVED), "phase", chosen->name) : NULL;
    return reasons_describe(moved);
}

static LinkKind kind_of(const Result *result) {
    if (result->verdict != VERDICT_SLOWER && reasons_find(result->notes, REASON_WORKLOAD_CHANGED))
        return LINK_WORKLOAD;
    return result->verdict >= VERDICT_FASTER && result->verdict <= VERDICT_UNSURE ? LINK_PAIRED : LINK_START;
}

static void take_result(Outcome *outcome, Metric metric, const Result *result) {
    Figures *figures = &outcome->figures[metric];
    figures->median_ns = result->spread[SIDE_HEAD].median_ns;
    figures->verdict = outcome->kind == LINK_START ? VERDICT_ADDED : VERDICT_UNSURE;
    if (outcome->kind != LINK_PAIRED || !isfinite(log(result->ratio)))
        return;
    figures->growth = -log(result->ratio);
    figures->margin = fmax(fmin(log(result->high / result->low) / 2, WIDEST_MARGIN), NARROWEST_MARGIN);
    outcome->votes[metric][result->verdict]++;
    if (result->verdict == VERDICT_SAME)
        figures->verdict = VERDICT_SAME;
}

Outcome *outcome_new(const Run *run, const Row *row) {
    const Check *check = head_check_of(run, row);
    gboolean is_timed =
        !could_not_be_timed(check) && !isnan(row->results[METRIC_WALL].spread[SIDE_HEAD].median_ns);
    Outcome *outcome =
        is_timed ? outcome_untimed(row->name, VERDICT_NONE, NULL) : without_time(run, row, check);
    outcome->run_id = run->id;
    outcome->threshold_pct = row->threshold_pct;
    if (!is_timed)
        return outcome;
    outcome->kind = kind_of(&row->results[run->metric]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        take_result(outcome, metric, &row->results[metric]);
    if (outcome->kind == LINK_PAIRED)
        outcome->note = name_phase(row, outcome->figures[run->metric].growth);
    return outcome;
}

void outcome_free(Outcome *outcome) {
    g_free(outcome->name);
    g_free(outcome->note);
    g_free(outcome);
}

static void pool(Figures *figures, Figures again) {
    if (isnan(figures->growth))
        *figures = again;
    else if (!isnan(again.growth)) {
        double weight = 1 / (figures->margin * figures->margin);
        double other = 1 / (again.margin * again.margin);
        figures->growth = (weight * figures->growth + other * again.growth) / (weight + other);
        figures->margin = 1 / sqrt(weight + other);
    }
}

static double threshold_of(const Outcome *outcome) {
    return log1p(outcome->threshold_pct / 100);
}

void outcome_add(Outcome *outcome, const Outcome *again) {
    outcome->runs++;
    for (Metric metric = 0; again->kind == LINK_PAIRED && metric < METRIC_COUNT; metric++) {
        Figures *figures = &outcome->figures[metric];
        guint *votes = outcome->votes[metric];
        pool(figures, again->figures[metric]);
        for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
            votes[verdict] += again->votes[metric][verdict];
        Verdict change = figures->growth > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        gboolean is_clear = votes[VERDICT_SAME] == 0 &&
                            fabs(figures->growth) - POOLED_MARGINS * figures->margin > threshold_of(outcome);
        figures->verdict =
            votes[change] >= VOTES_NEEDED || is_clear ? change : again->figures[metric].verdict;
    }
}

gboolean outcome_is_open(const Outcome *outcome, Metric metric) {
    const Figures *figures = &outcome->figures[metric];
    if (outcome->kind != LINK_PAIRED || figures->verdict != VERDICT_UNSURE || outcome->runs >= MOST_RUNS)
        return FALSE;
    double size = fabs(figures->growth);
    double threshold = threshold_of(outcome);
    return outcome->votes[metric][figures->growth > 0 ? VERDICT_SLOWER : VERDICT_FASTER] > 0 ||
           size > fmax(threshold, fmin(figures->margin, SUSPICIOUS_THRESHOLDS * threshold));
}
