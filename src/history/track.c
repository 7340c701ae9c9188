#include "history/track.h"

#include "history/anchor.h"
#include "history/walk.h"
#include "support/error.h"

static gboolean is_ours(const char *name, const char *hardware, const void *data) {
    const Lab *lab = data;
    return g_str_equal(hardware, lab->origin.hardware) && lab_wants(lab, name);
}

static History *load_ours(const Lab *lab, GError **error) {
    return history_load(lab->store, &(HistoryQuery){is_ours, lab, (int)lab->request.metric}, error);
}

static int position_of(const History *history, const Commit *commit) {
    int position = (int)history->commits->len - 1;
    while (position >= 0 && !g_str_equal(commit_at(history->commits, position)->hash, commit->hash))
        position--;
    return position;
}

/* New rows and devices join the others at their last commit, and do not measure all the past. */
static int resume_at(const History *history) {
    int position = NO_BASE;
    for (guint i = 0; i < history->trails->len; i++) {
        const GArray *links = ((const Trail *)history->trails->pdata[i])->links;
        position = MAX(position, g_array_index(links, Link, links->len - 1).position);
    }
    return position == NO_BASE ? history->last_tracked : position;
}

static gboolean find_span(const History *history, const Range *range, Span *span, GError **error) {
    span->last = position_of(history, commit_at(range->commits, range_last(range)));
    if (span->last < 0)
        return fail(error, "another clgauge is tracking another branch into this database; wait for it, or "
                           "name another file with --db");
    /* A shallow clone's line is shorter than the stored one. */
    int oldest = span->last - range_last(range);
    span->first = range->first == FROM_WHAT_IS_STORED ? CLAMP(resume_at(history), oldest, span->last)
                                                      : oldest + range->first;
    return TRUE;
}

static gboolean check_any_timed(const Lab *lab, const History *history, GError **error) {
    const char *problem = lab->newest->problem;
    const char *name = "the suite";
    for (guint i = 0; i < history->trails->len; i++) {
        const Trail *trail = history->trails->pdata[i];
        for (guint l = 0; l < trail->links->len; l++)
            if (g_array_index(trail->links, Link, l).kind != LINK_UNTIMED)
                return TRUE;
        if (!problem) {
            name = trail->name;
            problem = g_array_index(trail->links, Link, trail->links->len - 1).note;
        }
    }
    if (problem || history->trails->len)
        return fail(error,
                    "no row could be timed at any commit; %s did not run (%s). `clgauge check` in a checkout "
                    "of the last one tells more",
                    name, problem ? problem : "it fails");
    if (lab->request.shard.count)
        return TRUE;
    return lab->request.filters ? fail(error,
                                       "--filter \"%s\" matches no row at any of these commits; `clgauge "
                                       "list` prints the names",
                                       lab->request.filters[0])
                                : fail(error, "the suite declares no benchmark at any of these commits");
}

static gboolean has_verdict(const GArray *links, Verdict verdict, int first, int last) {
    for (guint i = links->len; i-- > 0 && g_array_index(links, Link, i).position >= first;) {
        const Link *link = &g_array_index(links, Link, i);
        if (link->position <= last && link->figures.verdict == verdict)
            return TRUE;
    }
    return FALSE;
}

static TrackResult sum_up(const History *history, const Span *span) {
    TrackResult result = {0};
    for (guint i = 0; i < history->trails->len; i++) {
        const Trail *trail = history->trails->pdata[i];
        result.last_fails |= has_verdict(trail->links, VERDICT_FAILED, span->last, span->last);
        for (guint l = 0; l < trail->links->len; l++) {
            const Link *link = &g_array_index(trail->links, Link, l);
            result.does_other_work |=
                link->kind == LINK_WORKLOAD && link->position > span->first && link->position <= span->last;
        }
        result.got_slower |= has_verdict(trail->links, VERDICT_SLOWER, span->first + 1, span->last) ||
                             has_verdict(trail->anchors, VERDICT_SLOWER, span->first + 1, span->last);
    }
    return result;
}

/* A row whose results change restarts its series, and a mere check has none. So neither would fail the range
 * without this. A suite that does not load at one end has already failed its rows. */
static Run *check_ends(Lab *lab, const History *history, const Span *span) {
    g_autoptr(Survey) first = span->first < span->last
                                  ? lab_survey(lab, commit_at(history->commits, span->first)->hash, NULL)
                                  : NULL;
    return first ? lab_run(lab, first, lab->newest, NULL, FALSE, NULL) : NULL;
}

gboolean track_range(const Request *request, Store *store, const Range *range, TrackListener *listen,
                     TrackResult *result, GError **error) {
    g_autoptr(Lab) lab = lab_new(request, store, commit_at(range->commits, MAX(range->first, 0))->hash,
                                 commit_at(range->commits, range_last(range))->hash, FALSE, error);
    if (!lab || !history_follow(store, range->commits, range->is_shallow, error))
        return FALSE;
    g_autoptr(History) before = load_ours(lab, error);
    Span span = {.listen = listen};
    if (!before || !find_span(before, range, &span, error) || !walk_span(lab, before, &span, error))
        return FALSE;
    g_autoptr(History) after = load_ours(lab, error);
    if (!after || !check_any_timed(lab, after, error) || !anchor_span(lab, after, &span, error))
        return FALSE;
    g_autoptr(History) anchored = load_ours(lab, error);
    if (anchored) {
        *result = sum_up(anchored, &span);
        result->ends = check_ends(lab, anchored, &span);
    }
    return anchored != NULL;
}
