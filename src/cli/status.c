#include "cli/status.h"

#include <math.h>

#include "model/conclusion.h"
#include "report/wording.h"
#include "support/error.h"

/* The first check, where none of them could run; else NULL. */
static const Check *find_total_failure(const Run *run) {
    for (guint i = 0; i < run->checks->len; i++)
        if (check_has_run(run->checks->pdata[i]) || check_is(run->checks->pdata[i], STATUS_PASSED) ||
            check_is(run->checks->pdata[i], STATUS_KNOWN))
            return NULL;
    return run->checks->len ? run->checks->pdata[0] : NULL;
}

/* Whether rows were timed and yet the metric has no result for any of them. */
static gboolean lacks_timestamps(const Run *run) {
    gboolean dropped = FALSE;
    for (guint i = 0; i < run->rows->len; i++) {
        const Row *row = run->rows->pdata[i];
        const Spread *spread = row->results[run->metric].spread;
        if (row->is_process)
            continue;
        if (reasons_find(row->results[run->metric].notes, REASON_NO_TIMESTAMPS))
            dropped = TRUE;
        else if (!isnan(spread[SIDE_BASE].median_ns) || !isnan(spread[SIDE_HEAD].median_ns))
            return FALSE;
    }
    return dropped;
}

ExitStatus status_for(const Conclusion *found, FailOn fail_on) {
    const gboolean fails[] = {[FAIL_ON_FAULT] = found->new_fault || found->newly_skipped,
                              [FAIL_ON_SLOWER] = found->kind == CONCLUSION_FAIL,
                              [FAIL_ON_REVIEW] = found->kind != CONCLUSION_PASS,
                              [FAIL_ON_NEVER] = FALSE};
    return fails[fail_on] ? EXIT_REGRESSION : EXIT_FINE;
}

ExitStatus status_of(const Run *run, FailOn fail_on, GError **error) {
    g_auto(Conclusion) found = run_conclusion(run, run->metric);
    if (found.new_fault || found.newly_skipped)
        return status_for(&found, fail_on);
    const Check *first = find_total_failure(run);
    if (first) {
        g_autofree char *reason = reasons_describe(first->reason);
        (void)fail(error, "no selected case could run; %s: %s", first->name,
                   first->status == STATUS_SKIPPED ? reason : "it does not build or launch");
        return EXIT_TROUBLE;
    }
    if (lacks_timestamps(run)) {
        (void)fail(error, "none of the driver's timestamps made sense; --metric wall does without them");
        return EXIT_TROUBLE;
    }
    return status_for(&found, fail_on);
}
