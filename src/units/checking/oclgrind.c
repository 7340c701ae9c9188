#include "units/checking/oclgrind.h"

#include <string.h>

#include "support/error.h"
#include "units/checking/oclgrind_log.h"

enum { LOG_SIZE = 16 << 20 };

static Worker *start(const Setup *setup, Side side, Depth depth, GError **error) {
    /* Its own limits are those of a small device. */
    g_autofree char *line = g_strconcat("oclgrind --data-races --global-mem-size 4294967295 --local-mem-size "
                                        "1048576 --constant-mem-size 16777216 --max-wgsize 8192",
                                        depth == DEPTH_FULL ? " --uninitialized" : NULL, NULL);
    g_auto(GStrv) wrapper = g_strsplit(line, " ", -1);
    Setup simulated = {
        .axes = setup->axes, .timeout_s = setup->timeout_s, .wrapper = (const char *const *)wrapper};
    simulated.sides[SIDE_BASE] = setup->sides[SIDE_BASE];
    simulated.sides[SIDE_HEAD] = setup->sides[SIDE_HEAD];
    simulated.same_suite = setup->same_suite;
    simulated.sides[side].device = NULL;
    Worker *worker = worker_start(&simulated, side, error);
    if (!worker)
        g_prefix_error(error, "--deep needs Oclgrind (apt install oclgrind): ");
    return worker;
}

/* Adds the faults. `*failure` says why the run did not reach its end; giving up counts as a crash. */
static gboolean simulate(const Setup *setup, const Plan *plan, Check *check, Depth depth, GError **failure,
                         GError **error) {
    g_autoptr(Worker) worker = start(setup, check->side, depth, error);
    if (!worker)
        return FALSE;
    g_auto(Answer) answer = {0};
    worker_ask(worker, &(Question){ASK_SIMULATE, check->side, .name = plan->name}, &answer, failure);
    g_autofree char *log = worker_log(worker, LOG_SIZE);
    g_autofree char *reason = oclgrind_read_log(log, plan, check);
    if (reason) {
        g_clear_error(failure);
        g_set_error(failure, CLGAUGE_ERROR, ERROR_CRASH, "it gave up: %s", reason);
    }
    return TRUE;
}

gboolean oclgrind_check(const Setup *setup, const Plan *plan, Check *check, Depth *depth, GError **error) {
    g_autoptr(GError) failure = NULL;
    *depth = plan_has_source(plan) ? DEPTH_FULL : DEPTH_GAVE_UP;
    if (*depth == DEPTH_GAVE_UP) {
        check_not_run(check, reason_new(REASON_SIMULATOR_NO_SOURCE));
        return TRUE;
    }
    if (!simulate(setup, plan, check, *depth, &failure, error))
        return FALSE;
    /* Tracking values is the part of it that fails most, so the rest gets a run without. */
    if (g_error_matches(failure, CLGAUGE_ERROR, ERROR_CRASH)) {
        g_clear_error(&failure);
        *depth = DEPTH_ACCESSES;
        if (!simulate(setup, plan, check, *depth, &failure, error))
            return FALSE;
    }
    if (failure) {
        *depth = DEPTH_GAVE_UP;
        g_autofree char *first_line = g_strndup(failure->message, strcspn(failure->message, "\n"));
        check_not_run(check, with_text(reason_new(REASON_SIMULATOR_FAILED), "error", first_line));
    } else if (*depth == DEPTH_ACCESSES) {
        check_not_run(check, reason_new(REASON_SIMULATOR_NO_VALUES));
    }
    return TRUE;
}
