/* A case of a suite. Workers check it, and time both its sides in each visit. */
#include "schedule/split.h"
#include "support/clock.h"
#include "units/checking/failure.h"
#include "units/checking/pool.h"
#include "units/checking/promises.h"
#include "units/kind.h"

/* Whether the suites are the same is judged by the files that planning has read. If checking reads more, that
 * may be wrong, and so may every check in which one side stood for the other. */
static gboolean check(Job *job, const GPtrArray *units, GError **error) {
    CheckJob checking = {&job->setup,
                         units,
                         TRUE,
                         job->request->deep,
                         job->request->kind != RUN_CHECK,
                         job->request->progress,
                         job->devices,
                         FALSE};
    if (!pool_check(&checking, error))
        return FALSE;
    if (!job->setup.same_suite || !checking.read_late)
        return TRUE;
    job->setup.same_suite = FALSE;
    return pool_check(&checking, error);
}

static gboolean can_time(const Unit *unit, Side side) {
    return unit->versions[side].is_timed && check_allows_timing(unit->checks[side]);
}

static gboolean prepare(G_GNUC_UNUSED Job *job, Task *task, G_GNUC_UNUSED GError **error) {
    const Unit *unit = task->subject;
    Series *series = task_series(task, unit->name, NULL);
    series->caveats = unit->caveats;
    Row *row = series->row;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Version *version = &unit->versions[side];
        task->sides[side] = can_time(unit, side);
        row->bytes[side] = version->is_timed ? version->plan->bytes : 0;
        row->flops[side] = version->is_timed ? version->plan->flops : 0;
    }
    return TRUE;
}

/* The sides take turns to start first, in case that decides which cores they get. */
static gboolean start(void *state, guint round, GError **error) {
    return workers_restart(&((Job *)state)->workers, round % SIDE_COUNT, NULL, error);
}

typedef struct {
    Job *job;
    const Unit *unit;
    Worker *asked; /* last */
} Visit;

static gboolean follows_leftovers(const Check *check) {
    return check_find_note(check, REASON_KEEPS_STATE) ||
           check_find_note(check, REASON_TIME_FOLLOWS_LEFTOVERS);
}

/* Resetting buffers changes the caches, so both sides get it where one needs it. */
static gboolean ask(Visit *visit, Question question, Answer *answer, GError **error) {
    const Unit *unit = visit->unit;
    question.name = unit->name;
    question.resets =
        follows_leftovers(unit->checks[SIDE_BASE]) || follows_leftovers(unit->checks[SIDE_HEAD]);
    visit->asked = *workers_slot(&visit->job->workers, question.side);
    return worker_ask(visit->asked, &question, answer, error);
}

static Round *ask_for_samples(Visit *visit, Question question, Timer *timer, GError **error) {
    g_auto(Answer) answer = {0};
    ask(visit, question, &answer, error);
    *timer = answer.timer;
    return g_steal_pointer(&answer.round);
}

/* After the first visit, each side's results are held to those that were checked. */
static gboolean check_results(Visit *visit, Task *task, GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        g_auto(Answer) answer = {0};
        if (task->sides[side] && !ask(visit, (Question){ASK_RESULTS, .side = side}, &answer, error))
            return FALSE;
        for (guint i = 0; answer.check && i < answer.check->faults->len; i++) {
            Fault *fault = answer.check->faults->pdata[i];
            /* One check stands for both sides where they are the same, and so does this fault. */
            for (Side owner = 0; owner < SIDE_COUNT; owner++)
                if (owner == side || visit->unit->caveats.is_unchanged)
                    check_add_fault(visit->unit->checks[owner], fault->kind, fault->buffer,
                                    reasons_copy(fault->reason));
            task->sides[SIDE_BASE] = task->sides[SIDE_HEAD] = FALSE;
        }
    }
    return TRUE;
}

static Round *take_block(void *visit, Side side, guint count, gboolean is_led, Timer *timer, GError **error) {
    return ask_for_samples(visit, (Question){ASK_TAKE, side, .count = count, .is_led = is_led}, timer, error);
}

static gboolean visit_sides(void *state, Task *task, const VisitOrder *order, Timer *timer, GError **error) {
    Visit visit = {state, task->subject, NULL};
    g_autoptr(GError) failure = NULL;
    Round *round =
        visit.job->setup.is_split
            ? split_visit(&(SplitSides){take_block, clock_for_rig, &visit}, order, timer, &failure)
            : ask_for_samples(&visit, (Question){ASK_VISIT, order->round % SIDE_COUNT, .visit = *order},
                              timer, &failure);
    task_series(task, visit.unit->name, NULL)->open_round = round;
    if (round && (order->round > 0 || check_results(&visit, task, &failure)))
        return TRUE;
    const Beacon *beacon = worker_beacon(visit.asked);
    Side side = order->sides[beacon->side] ? beacon->side : other_side(beacon->side);
    task->sides[SIDE_BASE] = task->sides[SIDE_HEAD] = FALSE;
    return check_absorb(visit.unit->checks[side], failure, beacon, error) &&
           start(state, order->round, error);
}

static gboolean has_status(const Unit *unit, CheckStatus status) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (unit->versions[side].is_timed && check_is(unit->checks[side], status))
            return TRUE;
    return FALSE;
}

static void finish(G_GNUC_UNUSED Job *job, Task *task) {
    const Unit *unit = task->subject;
    Series *series = task_series(task, unit->name, NULL);
    if (has_status(unit, STATUS_FAILED))
        series->obstacle = VERDICT_FAILED;
    else if (!can_time(unit, SIDE_HEAD) || (unit->versions[SIDE_BASE].is_timed && !can_time(unit, SIDE_BASE)))
        series->obstacle = VERDICT_SKIPPED;
    if (series->obstacle == VERDICT_SKIPPED && unit->versions[SIDE_HEAD].is_timed &&
        !has_status(unit, STATUS_SKIPPED))
        row_add_note(series->row, reason_new(REASON_UNSAFE_TO_TIME));
}

const UnitMethods KERNEL_METHODS = {"timing", check, prepare, start, visit_sides, finish};
