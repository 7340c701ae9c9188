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
    CheckJob checking = {
        &job->setup,  units, job->request->deep, job->request->kind != RUN_CHECK, job->request->progress,
        job->devices, FALSE};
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
    Row *row = task_series(task, unit->name, NULL)->row;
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

static Round *ask(Visit *visit, Side owner, Question question, Timer *timer, GError **error) {
    g_auto(Answer) answer = {0};
    question.name = visit->unit->name;
    visit->asked = *workers_slot(&visit->job->workers, owner);
    if (!worker_ask(visit->asked, &question, &answer, error))
        return NULL;
    *timer = answer.timer;
    return g_steal_pointer(&answer.round);
}

static Round *take_block(void *visit, Side side, guint count, gboolean is_led, Timer *timer, GError **error) {
    return ask(visit, side, (Question){ASK_TAKE, side, .count = count, .is_led = is_led}, timer, error);
}

static gboolean visit_sides(void *state, Task *task, const VisitOrder *order, Timer *timer, GError **error) {
    Visit visit = {state, task->subject, NULL};
    g_autoptr(GError) failure = NULL;
    Round *round =
        visit.job->setup.is_split
            ? split_visit(&(SplitSides){take_block, clock_for_rig, &visit}, order, timer, &failure)
            : ask(&visit, SIDE_HEAD, (Question){ASK_VISIT, order->round % SIDE_COUNT, .visit = *order}, timer,
                  &failure);
    task_series(task, visit.unit->name, NULL)->open_round = round;
    if (round)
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
    series->does_other_work = unit->does_other_work;
    if (has_status(unit, STATUS_FAILED))
        series->obstacle = VERDICT_FAILED;
    else if (!can_time(unit, SIDE_HEAD) || (unit->versions[SIDE_BASE].is_timed && !can_time(unit, SIDE_BASE)))
        series->obstacle = VERDICT_SKIPPED;
    if (series->obstacle == VERDICT_SKIPPED && unit->versions[SIDE_HEAD].is_timed &&
        !has_status(unit, STATUS_SKIPPED))
        row_add_note(series->row, reason_new(REASON_UNSAFE_TO_TIME));
}

const UnitMethods KERNEL_METHODS = {"timing", check, prepare, start, visit_sides, finish};
