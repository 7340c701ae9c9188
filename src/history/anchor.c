#include "history/anchor.h"

#include <math.h>

#include "catalog/same_work.h"

typedef struct {
    int first, last;
    guint pairs;   /* links that were measured */
    int last_pair; /* the position of the newest of them */
} Stretch;

/* The rows whose stretches have the same ends. */
typedef struct {
    int first, last;
    GPtrArray *rows; /* const char * */
} AnchorJob;

static void job_clear(gpointer job) {
    g_ptr_array_unref(((AnchorJob *)job)->rows);
}

static gboolean is_anchored(const Trail *trail, const Stretch *stretch) {
    for (guint i = trail->anchors->len; i-- > 0;) {
        const Link *anchor = &g_array_index(trail->anchors, Link, i);
        if (anchor->position < stretch->last_pair)
            break;
        if (anchor->base <= stretch->first)
            return TRUE;
    }
    return FALSE;
}

static void add_job(GArray *jobs, const Trail *trail, const Stretch *stretch, const Span *span) {
    if (stretch->pairs < 2 || stretch->last + 1 < span->first || stretch->first > span->last ||
        is_anchored(trail, stretch))
        return;
    for (guint i = 0; i < jobs->len; i++) {
        const AnchorJob *job = &g_array_index(jobs, AnchorJob, i);
        if (job->first == stretch->first && job->last == stretch->last) {
            g_ptr_array_add(job->rows, trail->name);
            return;
        }
    }
    AnchorJob job = {stretch->first, stretch->last, g_ptr_array_new()};
    g_ptr_array_add(job.rows, trail->name);
    g_array_append_val(jobs, job);
}

static gboolean continues(const Stretch *stretch, const Link *link) {
    return link->base == stretch->last && (link->kind == LINK_UNCHANGED || link->kind == LINK_PAIRED) &&
           !verdict_is_change(link->figures.verdict);
}

static void find_jobs(GArray *jobs, const Trail *trail, const Span *span) {
    Stretch stretch = {NO_BASE, NO_BASE, 0, NO_BASE};
    guint next_anchor = 0;
    for (guint i = 0; i < trail->links->len; i++) {
        const Link *link = &g_array_index(trail->links, Link, i);
        if (link->kind == LINK_UNTIMED)
            continue;
        /* An anchor that could not be paired is given up, and its other end takes over. */
        gboolean restarts = FALSE;
        for (; next_anchor < trail->anchors->len; next_anchor++) {
            const Link *anchor = &g_array_index(trail->anchors, Link, next_anchor);
            if (anchor->position > link->position)
                break;
            restarts = isnan(anchor->figures.growth);
        }
        if (!continues(&stretch, link))
            add_job(jobs, trail, &stretch, span);
        if (restarts || !continues(&stretch, link)) {
            stretch = (Stretch){link->position, link->position, 0, NO_BASE};
            continue;
        }
        stretch.last = link->position;
        stretch.pairs += link->kind == LINK_PAIRED;
        stretch.last_pair = link->kind == LINK_PAIRED ? link->position : stretch.last_pair;
    }
    add_job(jobs, trail, &stretch, span);
}

/* Loads of different sets of benchmarks do not add up to the load of those that both ends have. */
static gboolean can_pair(const Survey *base, const Survey *head, const Unit *unit) {
    return catalog_find(base->catalog, unit->name) &&
           (unit->kind != UNIT_LOAD || catalogs_have_same_benchmarks(base->catalog, head->catalog));
}

static GPtrArray *measure_job(Lab *lab, const AnchorJob *job, const Survey *base, const Survey *head,
                              GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < job->rows->len; i++) {
        const Unit *unit = catalog_find(head->catalog, job->rows->pdata[i]);
        if (unit && can_pair(base, head, unit) && !g_ptr_array_find(names, unit->name, NULL))
            g_ptr_array_add(names, (gpointer)unit->name);
    }
    if (!names->len)
        return g_ptr_array_new();
    g_ptr_array_add(names, NULL);
    return pairing_measure(lab, base, head, (const char *const *)names->pdata, PAIR_CONFIRMED, error);
}

static gboolean store_job(const Lab *lab, const AnchorJob *job, const TrackNews *news, GError **error) {
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(LinkRecord));
    for (guint i = 0; i < job->rows->len; i++) {
        const Outcome *outcome = pairing_find(news->outcomes, job->rows->pdata[i]);
        Figures none = {VERDICT_SKIPPED, NAN, NAN, NAN};
        Outcome unpaired = {.name = job->rows->pdata[i], .figures = {none, none}};
        LinkRecord record =
            pairing_record(outcome ? outcome : &unpaired, news->commit->hash, news->anchor->hash);
        record.kind = LINK_ANCHOR;
        g_array_append_val(records, record);
    }
    return history_add(lab->store, &lab->origin, records, error);
}

gboolean anchor_span(Lab *lab, const History *history, const Span *span, GError **error) {
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(AnchorJob));
    g_array_set_clear_func(jobs, job_clear);
    for (guint i = 0; i < history->trails->len; i++)
        find_jobs(jobs, history->trails->pdata[i], span);
    for (guint i = 0; i < jobs->len; i++) {
        const AnchorJob *job = &g_array_index(jobs, AnchorJob, i);
        TrackNews news = {commit_at(history->commits, job->last),
                          commit_at(history->commits, job->first),
                          i + 1,
                          jobs->len,
                          lab->request.metric,
                          NULL};
        g_autoptr(Survey) base = lab_survey(lab, news.anchor->hash, error);
        g_autoptr(Survey) head = base ? lab_survey(lab, news.commit->hash, error) : NULL;
        g_autoptr(GPtrArray) outcomes = head ? measure_job(lab, job, base, head, error) : NULL;
        news.outcomes = outcomes;
        if (!outcomes || !store_job(lab, job, &news, error))
            return FALSE;
        span->listen(&news);
    }
    return TRUE;
}
