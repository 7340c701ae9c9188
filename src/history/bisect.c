#include "history/bisect.h"

#include <math.h>

#include "history/symptom.h"
#include "support/error.h"

/* A commit is the one culprit where the others may have caused no more than this part of the slowdown. */
static const double LARGEST_REST = 0.25;

typedef struct {
    Lab *lab;
    const Range *range;
    BisectListener *listen;
    const Symptom *symptom;
    Survey *start;      /* the range's first commit, which every other is compared with */
    int ends[2];        /* by Health: the last good position, and the first bad one */
    Survey *surveys[3]; /* of those, and of the last commit that could not be judged, if any */
    gboolean *skipped;  /* by position */
    guint measured;
} Search;

static void search_clear(Search *search) {
    g_clear_pointer(&search->start, survey_unref);
    for (Health health = 0; health <= HEALTH_UNKNOWN; health++)
        g_clear_pointer(&search->surveys[health], survey_unref);
    g_free(search->skipped);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* The untried position nearest to the middle; NO_BASE where none is left. */
static int choose_next(const Search *search) {
    int good = search->ends[HEALTH_GOOD];
    int bad = search->ends[HEALTH_BAD];
    int middle = good + (bad - good) / 2;
    for (int distance = 0; distance < bad - good; distance++)
        for (int position = middle - distance; position <= middle + distance;
             position += MAX(2 * distance, 1))
            if (position > good && position < bad && !search->skipped[position])
                return position;
    return NO_BASE;
}

/* A commit that runs what a judged one runs needs no measuring. */
static gboolean judge(Search *search, const Survey *subject, int position, Health *health, GError **error) {
    static const char *const FINDINGS[] = {"good", "bad", "skipped"};
    const Symptom *symptom = search->symptom;
    for (*health = HEALTH_GOOD; *health <= HEALTH_UNKNOWN; ++*health) {
        const Survey *judged = search->surveys[*health];
        gboolean by_promises = symptom->is_fault || *health == HEALTH_UNKNOWN;
        if (judged && (by_promises ? survey_same_outcome : survey_same_work)(judged, subject, symptom->unit))
            return TRUE;
    }
    if (!symptom_test(symptom, search->lab, search->start, subject, health, error))
        return FALSE;
    search->measured++;
    search->listen(commit_at(search->range->commits, position), FINDINGS[*health]);
    return TRUE;
}

static gboolean narrow(Search *search, GError **error) {
    for (int position; (position = choose_next(search)) != NO_BASE;) {
        g_autoptr(Survey) subject =
            lab_survey(search->lab, commit_at(search->range->commits, position)->hash, error);
        Health health = HEALTH_UNKNOWN;
        if (!subject || !judge(search, subject, position, &health, error))
            return FALSE;
        g_clear_pointer(&search->surveys[health], survey_unref);
        search->surveys[health] = g_steal_pointer(&subject);
        if (health == HEALTH_UNKNOWN)
            search->skipped[position] = TRUE;
        else
            search->ends[health] = position;
    }
    return TRUE;
}

static gboolean explains_most(const Symptom *symptom, Figures step) {
    double rest = symptom->figures.growth - step.growth - hypot(symptom->figures.margin, step.margin);
    return step.verdict == VERDICT_SLOWER &&
           rest <= fmax(LARGEST_REST * symptom->figures.growth, log1p(symptom->threshold_pct / 100));
}

/* One more pair, of the two commits that the search ended between. */
static gboolean confirm(const Search *search, Bisection *result, GError **error) {
    const Symptom *symptom = search->symptom;
    const Survey *good = search->surveys[HEALTH_GOOD];
    const Survey *bad = search->surveys[HEALTH_BAD];
    BisectAnswer located = result->suspects->len == 1 ? ANSWER_FOUND : ANSWER_HIDDEN;
    if (symptom->is_fault) {
        Health health = HEALTH_UNKNOWN;
        gboolean tested = symptom_test(symptom, search->lab, good, bad, &health, error);
        result->answer = health == HEALTH_BAD ? located : ANSWER_UNCONFIRMED;
        return tested;
    }
    g_autoptr(Outcome) outcome = symptom_time(symptom, search->lab, good, bad, PAIR_CONFIRMED, error);
    if (!outcome)
        return FALSE;
    result->step = outcome->figures[search->lab->request.metric];
    result->note = g_steal_pointer(&outcome->note);
    result->answer = explains_most(symptom, result->step) ? located : ANSWER_GRADUAL;
    return TRUE;
}

static Bisection *bisection_new(const Symptom *symptom) {
    const char *fault = symptom->is_skip                    ? "skipped"
                        : symptom->kind == FAULT_KIND_COUNT ? "failed"
                                                            : FAULT_KIND_NAMES[symptom->kind];
    Bisection *result = g_new(Bisection, 1);
    *result = (Bisection){.answer = ANSWER_NO_CHANGE,
                          .name = g_strdup(symptom->row),
                          .fault = symptom->is_fault && symptom->is_present ? g_strdup(fault) : NULL,
                          .note = g_strdup(symptom->note),
                          .whole = symptom->figures,
                          .step = {VERDICT_NONE, NAN, NAN, NAN},
                          .suspects = g_ptr_array_new()};
    return result;
}

Bisection *bisect_range(const Request *request, Store *store, const Range *range, BisectListener *listen,
                        GError **error) {
    if (range->first == range_last(range))
        return fail_null(error, "the good and the bad commit are the same; name an older good one");
    const char *first = commit_at(range->commits, range->first)->hash;
    g_autoptr(Lab) lab =
        lab_new(request, store, first, commit_at(range->commits, range_last(range))->hash, TRUE, error);
    g_auto(Search) search = {.lab = lab,
                             .range = range,
                             .listen = listen,
                             .start = lab ? lab_survey(lab, first, error) : NULL,
                             .ends = {range->first, range_last(range)},
                             .skipped = g_new0(gboolean, range->commits->len)};
    g_autoptr(Symptom) symptom = search.start ? symptom_find(lab, search.start, lab->newest, error) : NULL;
    if (!symptom)
        return NULL;
    g_autoptr(Bisection) result = bisection_new(symptom);
    if (!symptom->is_present)
        return g_steal_pointer(&result);
    search.symptom = symptom;
    search.surveys[HEALTH_GOOD] = survey_ref(search.start);
    search.surveys[HEALTH_BAD] = survey_ref(lab->newest);
    if (!narrow(&search, error))
        return NULL;
    for (int position = search.ends[HEALTH_GOOD] + 1; position <= search.ends[HEALTH_BAD]; position++)
        g_ptr_array_add(result->suspects, range->commits->pdata[position]);
    result->measured = search.measured;
    return confirm(&search, result, error) ? g_steal_pointer(&result) : NULL;
}

void bisection_free(Bisection *bisection) {
    g_free(bisection->name);
    g_free(bisection->fault);
    g_free(bisection->note);
    g_ptr_array_unref(bisection->suspects);
    g_free(bisection);
}
