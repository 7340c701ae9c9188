#include "units/checking/checker.h"

#include <string.h>

#include "catalog/same_work.h"
#include "support/error.h"
#include "units/checking/doubts.h"
#include "units/checking/failure.h"
#include "units/checking/oclgrind.h"

/* Guard zones contain a kernel that goes astray. Without them it may have damaged the context. */
static gboolean spoils_worker(const Check *check, const GError *failure, const json_t *device) {
    if (failure)
        return failure->code != ERROR_BUILD && failure->code != ERROR_UNFIT;
    return check_has_kind(check, FAULT_OUT_OF_BOUNDS) && !description_is_cpu(device);
}

/* Asks until the answer has a check. Each failure that may be the checker's own doing takes something back.
 */
static gboolean check_natively(Checker *checker, Question question, Answer *answer, GError **error) {
    Worker **worker = workers_slot(&checker->workers, question.side);
    for (question.check.tight_alignment = 1;; worker_stop(g_steal_pointer(worker))) {
        gboolean is_fresh = *worker == NULL;
        if (is_fresh && !(*worker = worker_start(checker->job->setup, question.side, error)))
            return FALSE;
        g_autoptr(GError) failure = NULL;
        worker_ask(*worker, &question, answer, &failure);
        const Beacon *beacon = worker_beacon(*worker);
        /* A crash in a used worker may be what an earlier case left behind. */
        if (failure && (order_retreat(&question.check, failure, beacon) ||
                        (!is_fresh && g_error_matches(failure, CLGAUGE_ERROR, ERROR_CRASH))))
            continue;
        if (failure &&
            !check_absorb(answer->check = check_new(question.name, question.side), failure, beacon, error))
            return FALSE;
        if (spoils_worker(answer->check, failure, checker->devices[question.side]))
            g_clear_pointer(worker, worker_stop);
        return TRUE;
    }
}

static gboolean check_side(Checker *checker, Unit *unit, Side side, CheckOrder order, Answer *answer,
                           GError **error) {
    const CheckJob *job = checker->job;
    const Plan *plan = unit->versions[side].plan;
    order.will_time = job->will_time && plan->is_benchmark;
    if (!check_natively(checker, (Question){ASK_CHECK, side, unit->name, .check = order}, answer, error))
        return FALSE;
    checker->read_late |= answer->read_late;
    Check *check = unit->checks[side] = g_steal_pointer(&answer->check);
    Depth depth = DEPTH_NATIVE;
    if (job->deep && check_has_run(check) && !oclgrind_check(job->setup, plan, check, &depth, error))
        return FALSE;
    promises_settle(check, plan, checker->devices[side], depth);
    return TRUE;
}

/* A header that a side's own -I leads to is no part of a program's digest. */
gboolean unit_launches_alike(const Unit *unit, const Setup *setup) {
    const char *options = setup->sides[SIDE_HEAD].options;
    return !setup->is_split && g_strcmp0(setup->sides[SIDE_BASE].options, options) == 0 &&
           !(options && strstr(options, "-I")) &&
           same_work(unit->versions[SIDE_BASE].plan, unit->versions[SIDE_HEAD].plan, TRUE);
}

gboolean checker_check(Checker *checker, Unit *unit, GError **error) {
    const Setup *setup = checker->job->setup;
    const Plan *base = unit->versions[SIDE_BASE].plan;
    const Plan *head = unit->versions[SIDE_HEAD].plan;
    for (Side side = 0; side < SIDE_COUNT; side++)
        g_clear_pointer(&unit->checks[side], check_free);
    gboolean is_alike = unit_launches_alike(unit, setup);
    /* Checking the same thing twice could only blame one side for an intermittent fault of both. */
    gboolean is_one_check = is_alike && setup->same_suite;
    CheckOrder order = {.is_paired = base && head && !is_one_check, .same_launches = is_alike};
    g_auto(Answer) of_base = {0};
    g_auto(Answer) of_head = {0};
    if ((base && !is_one_check && !check_side(checker, unit, SIDE_BASE, order, &of_base, error)) ||
        (head && !check_side(checker, unit, SIDE_HEAD, order, &of_head, error)))
        return FALSE;
    if (is_one_check)
        unit->checks[SIDE_BASE] = check_copy(unit->checks[SIDE_HEAD], SIDE_BASE);
    /* Only a head that ran to its end has been compared. */
    unit->caveats = of_head.was_compared ? of_head.caveats
                                         : (Caveats){.is_unchanged = is_alike, .is_unproved = !is_alike};
    if (order.is_paired && !unit->caveats.is_unchanged)
        doubts_from_checks(unit);
    return TRUE;
}
