/* clgauge track */
#include "history/track.h"

#include <stdio.h>

#include "cli/bar.h"
#include "cli/history.h"
#include "cli/job.h"
#include "cli/status.h"
#include "cli/stored.h"
#include "history/outcome.h"
#include "report/cell.h"
#include "report/format.h"

static void tell(const TrackNews *news) {
    guint verdicts[VERDICT_COUNT] = {0};
    guint restarts = 0;
    for (guint i = 0; i < news->outcomes->len; i++) {
        const Outcome *outcome = news->outcomes->pdata[i];
        if (outcome->has_other_results)
            restarts++;
        else
            verdicts[outcome->figures[news->metric].verdict]++;
    }
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts[verdict])
            append_item(counts, ", ", "%u %s", verdicts[verdict], VERDICT_NAMES[verdict]);
    if (restarts)
        append_item(counts, ", ", "%u with other results", restarts);
    if (counts->len && news->anchor)
        bar_say("[anchor %u/%u] %.7s..%.7s: %s", news->number, news->total, news->anchor->hash,
                news->commit->hash, counts->str);
    else if (counts->len)
        bar_say("[%u/%u] %.7s %s: %s", news->number, news->total, news->commit->hash, news->commit->subject,
                counts->str);
}

/* What the ends' checks found is not in the history, so it is told here. */
static ExitStatus conclude(const TrackResult *result, FailOn fail_on) {
    g_auto(Conclusion) found = result->ends ? run_conclusion(result->ends, METRIC_DEVICE) : (Conclusion){0};
    if (found.kind != CONCLUSION_PASS) {
        g_autofree char *text = report_render(result->ends, &(ReportStyle){.format = FORMAT_TEXT}, NULL);
        (void)fprintf(stderr, "\nThe last commit, checked against the first:\n%s", text);
    }
    found.new_fault |= result->last_fails;
    found.kind = result->last_fails || result->got_slower
                     ? CONCLUSION_FAIL
                     : MAX(found.kind, result->does_other_work ? CONCLUSION_REVIEW : CONCLUSION_PASS);
    return status_for(&found, fail_on);
}

ExitStatus command_track(const Options *options, GError **error) {
    g_autoptr(Range) range = range_parse(options->arguments[0], error);
    g_autoptr(Tree) here = range ? tree_open_working(error) : NULL;
    Request request;
    if (!here || !job_request(options, RUN_COMPARE, NULL, here, &request, error) ||
        !history_prepare(options, error))
        return EXIT_TROUBLE;
    g_autoptr(Store) store = stored_open(options, STORE_WRITE, error);
    TrackResult result = {0};
    gboolean tracked = store && track_range(&request, store, range, tell, &result, error);
    g_autoptr(Run) ends = result.ends;
    bar_erase();
    if (!tracked || !history_print(options, store, FALSE, error))
        return EXIT_TROUBLE;
    return conclude(&result, options->fail_on < 0 ? FAIL_ON_FAULT : (FailOn)options->fail_on);
}
