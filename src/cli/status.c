#include "cli/status.h"

#include <math.h>

#include "support/error.h"

static gboolean has_new_fault(const Run *run) {
    const Check *checks[SIDE_COUNT];
    for (guint position = 0; run_next_case(run, &position, checks);) {
        CheckChange change = check_change(checks[SIDE_BASE], checks[SIDE_HEAD]);
        if (change == CHANGE_NEWLY_FAILS || change == CHANGE_NEWLY_SKIPPED)
            return TRUE;
    }
    return FALSE;
}

static gboolean has_slower_row(const Run *run) {
    for (guint i = 0; i < run->rows->len; i++)
        if (((const Row *)run->rows->pdata[i])->results[run->metric].verdict == VERDICT_SLOWER)
            return TRUE;
    return FALSE;
}

static gboolean could_run(const Check *check) {
    return check->status != STATUS_SKIPPED &&
           (check->status != STATUS_FAILED ||
            !(check_has_kind(check, FAULT_BUILD) || check_has_kind(check, FAULT_LAUNCH)));
}

/* The first check, where none of them could run; else NULL. */
static const Check *find_total_failure(const Run *run) {
    for (guint i = 0; i < run->checks->len; i++)
        if (could_run(run->checks->pdata[i]))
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
        if (row_lacks_timestamps(row, run->metric))
            dropped = TRUE;
        else if (!isnan(spread[SIDE_BASE].median_ns) || !isnan(spread[SIDE_HEAD].median_ns))
            return FALSE;
    }
    return dropped;
}

ExitStatus status_of(const Run *run, FailOn fail_on, GError **error) {
    if (has_new_fault(run))
        return fail_on == FAIL_ON_NEVER ? EXIT_FINE : EXIT_REGRESSION;
    const Check *first = find_total_failure(run);
    if (first) {
        (void)fail(error, "no selected case could run; %s: %s", first->name,
                   first->status == STATUS_SKIPPED ? first->reason : "it does not build or launch");
        return EXIT_TROUBLE;
    }
    if (lacks_timestamps(run)) {
        (void)fail(error, "none of the driver's timestamps made sense; --metric wall does without them");
        return EXIT_TROUBLE;
    }
    return fail_on == FAIL_ON_SLOWER && has_slower_row(run) ? EXIT_REGRESSION : EXIT_FINE;
}
