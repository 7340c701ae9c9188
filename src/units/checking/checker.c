#include "units/checking/checker.h"

#include <string.h>

#include "catalog/same_work.h"
#include "support/error.h"
#include "units/checking/doubts.h"
#include "units/checking/failure.h"
#include "units/checking/merge.h"
#include "units/simulation/simulator.h"
#include "units/simulation/variation.h"

/* Guard zones contain a kernel that goes astray. Without them it may have damaged the context. */
static gboolean spoils_worker(const Check *check, const GError *failure, gboolean is_cpu) {
    if (failure)
        return failure->code != ERROR_BUILD && failure->code != ERROR_UNFIT;
    return check_has_kind(check, FAULT_OUT_OF_BOUNDS) && !is_cpu;
}

/* A device, and the place of the worker that has it open. */
typedef struct {
    const Setup *setup;
    Worker **worker;
    gboolean is_cpu;
} Seat;

/* Asks until the answer has a check. Each failure that may be the checker's own doing takes something back.
 */
static gboolean check_natively(Seat seat, Question question, Answer *answer, GError **error) {
    Worker **worker = seat.worker;
    for (question.check.tight_alignment = 1;; worker_stop(g_steal_pointer(worker))) {
        gboolean is_fresh = *worker == NULL;
        if (is_fresh && !(*worker = worker_start(seat.setup, question.side, error)))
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
        if (spoils_worker(answer->check, failure, seat.is_cpu))
            g_clear_pointer(worker, worker_stop);
        return TRUE;
    }
}

/* Only a CPU device has guard pages, and it runs work-items in an order that shows a missing barrier. What
 * was written for a GPU may take very long there, so it gets little time. */
static void check_on_cpu(Checker *checker, gboolean may_vary, Check *check) {
    static const double PATIENCE_S = 10;
    Setup setup = *checker->job->setup;
    setup.sides[check->side].device = "cpu";
    setup.timeout_s = MIN(setup.timeout_s, PATIENCE_S);
    setup.stash = NULL;
    g_auto(Answer) answer = {0};
    checker->lacks_cpu = !check_natively(
        (Seat){&setup, &checker->on_cpu, TRUE},
        (Question){ASK_CHECK, check->side, check->name, .check.may_vary = {may_vary, may_vary}}, &answer,
        NULL);
    if (!checker->lacks_cpu)
        merge_from_cpu(check, answer.check);
}

static gboolean check_side(Checker *checker, Unit *unit, Side side, CheckOrder order, double patience,
                           Answer *answer, GError **error) {
    const CheckJob *job = checker->job;
    const Plan *plan = unit->versions[side].plan;
    order.will_time = job->will_time && plan->is_benchmark;
    for (Side each = 0; each < SIDE_COUNT; each++)
        order.may_vary[each] = (each == side || order.is_paired) &&
                               case_may_vary(&checker->simulation, unit->versions[each].plan, each);
    Seat seat = {job->setup, workers_slot(&checker->workers, side),
                 description_is_cpu(checker->devices[side])};
    if (!check_natively(seat, (Question){ASK_CHECK, side, unit->name, .check = order}, answer, error))
        return FALSE;
    checker->read_late |= answer->read_late;
    unit->was_seen_to_vary |= answer->was_seen_to_vary;
    g_clear_pointer(&unit->checks[side], check_free);
    Check *check = unit->checks[side] = g_steal_pointer(&answer->check);
    if (!seat.is_cpu && !checker->lacks_cpu && check_has_run(check))
        check_on_cpu(checker, order.may_vary[side], check);
    Depth depth = DEPTH_NATIVE;
    SimulatorOrder simulation = {plan, job->deep, patience, answer->has_open_results};
    if ((job->deep || unit->is_simulated) && check_has_run(check) &&
        !simulator_check(&checker->simulation, &simulation, check, &depth, error))
        return FALSE;
    promises_settle(check, plan, checker->devices[side], depth);
    return TRUE;
}

/* The simulator's time may have run out just before it reached, on the base, a fault that both sides have. */
static gboolean recheck_base(Checker *checker, Unit *unit, GError **error) {
    static const double GREAT_PATIENCE = 5;
    const Check *base = unit->checks[SIDE_BASE];
    const Fault *fault = check_new_fault(base, unit->checks[SIDE_HEAD]);
    g_auto(Answer) answer = {0};
    return !fault || !json_object_get(fault->reason->facts, "line") ||
           !check_lacks(base, REASON_SIMULATOR_CUT_SHORT) ||
           check_side(checker, unit, SIDE_BASE, (CheckOrder){0}, GREAT_PATIENCE, &answer, error);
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
    if ((base && !is_one_check && !check_side(checker, unit, SIDE_BASE, order, 1, &of_base, error)) ||
        (head && !check_side(checker, unit, SIDE_HEAD, order, 1, &of_head, error)) ||
        (order.is_paired && !recheck_base(checker, unit, error)))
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

void checker_stop(Checker *checker) {
    workers_stop(&checker->workers);
    g_clear_pointer(&checker->simulation.simulator, worker_stop);
    g_clear_pointer(&checker->simulation.may_vary, g_hash_table_unref);
    g_clear_pointer(&checker->on_cpu, worker_stop);
}
