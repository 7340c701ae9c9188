/* clgauge track */
#include "history/track.h"

#include "cli/bar.h"
#include "cli/history.h"
#include "cli/job.h"
#include "cli/stored.h"
#include "history/outcome.h"
#include "report/cell.h"

static void tell(const TrackNews *news) {
    guint verdicts[VERDICT_COUNT] = {0};
    for (guint i = 0; i < news->outcomes->len; i++)
        verdicts[((const Outcome *)news->outcomes->pdata[i])->figures[news->metric].verdict]++;
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts[verdict])
            append_item(counts, ", ", "%u %s", verdicts[verdict], VERDICT_NAMES[verdict]);
    if (counts->len && news->anchor)
        bar_say("[anchor %u/%u] %.7s..%.7s: %s", news->number, news->total, news->anchor->hash,
                news->commit->hash, counts->str);
    else if (counts->len)
        bar_say("[%u/%u] %.7s %s: %s", news->number, news->total, news->commit->hash, news->commit->subject,
                counts->str);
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
    bar_erase();
    if (!tracked || !history_print(options, store, FALSE, error))
        return EXIT_TROUBLE;
    gboolean fails = (result.last_fails && options->fail_on != FAIL_ON_NEVER) ||
                     (result.got_slower && options->fail_on == FAIL_ON_SLOWER);
    return fails ? EXIT_REGRESSION : EXIT_FINE;
}
