/* Time is spent in rounds. A round visits each task that is due, in shuffled order and in a fresh process.
 * Every task is due for its first few rounds. After those, the rule's advice gives it a deadline: none for a
 * decided row, the budget for an open one, and overtime for one that has probably changed. Visits start
 * short and grow, since it is rounds that an interval counts. The constants are in stats/policy.h. */
#include "schedule/scheduler.h"

#include "support/random.h"

typedef struct {
    const Schedule *schedule;
    const Pacing *pacing;
    gint64 start_ns;
    guint round;
    double start_up_s; /* of a fresh process, as last seen */
    double stretch;    /* of visits and of the default budget */
} Progression;

static double elapsed_s(const Progression *at) {
    return (double)(at->schedule->rig.now_ns(at->schedule->rig.state) - at->start_ns) * 1e-9;
}

static double budget_s(const Progression *at) {
    return at->schedule->budget.seconds * (at->schedule->budget.is_firm ? 1 : at->stretch);
}

static double deadline_s(const Progression *at, Need need) {
    double suspect_s = fmax(budget_s(at), at->pacing->suspect_budget_s);
    double overtime_s = suspect_s + at->stretch * at->pacing->overtime_s;
    const double deadlines_s[] = {
        [NEED_NOTHING] = -1,          [NEED_SPARE_TIME] = at->pacing->spare_share * budget_s(at),
        [NEED_ROUNDS] = budget_s(at), [NEED_PAIRS] = suspect_s,
        [NEED_OVERTIME] = overtime_s, [NEED_CLEARING] = overtime_s + CLEARING_S,
        [NEED_SECOND_LOOK] = INFINITY};
    return deadlines_s[need];
}

/* The task's neediest row speaks for it. Phases are only shown, so they ask for nothing. */
static Advice advice_for(const Task *task) {
    const Series *neediest = NULL;
    for (guint i = 0; i < task->series->len; i++) {
        const Series *series = task->series->pdata[i];
        if (!series->phase && (!neediest || series->advice.need > neediest->advice.need))
            neediest = series;
    }
    return neediest ? neediest->advice : (Advice){0};
}

static guint first_rounds(const Progression *at, const Task *task) {
    if (task->visit_s > at->pacing->very_costly_visit_s)
        return VERY_COSTLY_FIRST_ROUNDS;
    return task->sides[SIDE_BASE] && task->sides[SIDE_HEAD] ? FIRST_ROUNDS : LONE_ROUNDS;
}

static gboolean is_due(const Progression *at, const Task *task) {
    Budget budget = at->schedule->budget;
    if (!task->sides[SIDE_BASE] && !task->sides[SIDE_HEAD])
        return FALSE;
    double end_s = elapsed_s(at) + task->visit_s;
    Need need = advice_for(task).need;
    if (task->rounds > 0 && budget.is_firm && end_s > budget.seconds)
        return need == NEED_SECOND_LOOK;
    if (task->rounds < first_rounds(at, task))
        return TRUE;
    return end_s <= deadline_s(at, need) ||
           (need >= NEED_ROUNDS && task->visit_s > at->stretch * at->pacing->costly_visit_s &&
            task->rounds < COSTLY_ROUNDS);
}

/* The tasks that are due, shuffled. */
static GPtrArray *choose(const Progression *at) {
    const GPtrArray *tasks = at->schedule->tasks;
    GPtrArray *due = g_ptr_array_new();
    for (guint i = 0; at->round < at->pacing->most_rounds && i < tasks->len; i++) {
        if (!is_due(at, tasks->pdata[i]))
            continue;
        g_ptr_array_add(due, tasks->pdata[i]);
        guint other = (guint)(random_at(random_at(at->schedule->seed, at->round), i) % due->len);
        due->pdata[due->len - 1] = due->pdata[other];
        due->pdata[other] = tasks->pdata[i];
    }
    return due;
}

/* The time that this round offers each of its visits. */
static double offered_seconds(const Progression *at, guint due) {
    Budget budget = at->schedule->budget;
    double later = MAX(at->round, FIRST_ROUNDS) - FIRST_ROUNDS;
    double stretch = at->round < FIRST_ROUNDS ? 1 : at->stretch;
    double seconds = fmin(stretch * FIRST_VISIT_S * (1 + later / 4), LONGEST_VISIT_S);
    seconds = fmax(seconds, fmax(SHORTEST_ROUND_S, at->start_up_s) / due);
    double affordable_s = FIRST_ROUNDS_SHARE * fmax(budget.seconds / FIRST_ROUNDS - at->start_up_s, 0) / due;
    return budget.is_firm ? fmin(seconds, affordable_s) : seconds;
}

/* Fits the time that the round offers to what the task needs. */
static double visit_seconds(const Progression *at, const Task *task, double offered_s) {
    Advice advice = advice_for(task);
    if (task->rounds + 1 < first_rounds(at, task))
        return offered_s;
    double seconds = advice.short_visit ? fmin(offered_s, at->stretch * FIRST_VISIT_S) : offered_s;
    double many_s = advice.many_pairs ? fmin(MANY_PAIRS * task->pair_s, MANY_PAIRS_S) : 0;
    if (at->schedule->budget.is_firm)
        many_s = fmin(many_s, (budget_s(at) - elapsed_s(at)) / at->schedule->tasks->len / 2);
    return fmax(seconds, many_s);
}

static gboolean visit(const Progression *at, Task *task, double offered_s, GError **error) {
    const Schedule *schedule = at->schedule;
    VisitOrder order = {{task->sides[SIDE_BASE], task->sides[SIDE_HEAD]},
                        visit_seconds(at, task, offered_s),
                        advice_for(task).long_blocks,
                        (guint32)random_at(random_at(~schedule->seed, at->round), task->position),
                        at->round};
    Timer timer = {0};
    double before_s = elapsed_s(at);
    if (!schedule->rig.visit(schedule->rig.state, task, &order, &timer, error))
        return FALSE;
    task->visit_s = elapsed_s(at) - before_s;
    task->rounds++;
    for (guint i = 0; (task->sides[SIDE_BASE] || task->sides[SIDE_HEAD]) && i < task->series->len; i++) {
        const Round *round = series_close_round(task->series->pdata[i], at->round, timer, schedule->metric);
        if (round)
            task->pair_s =
                (timer.is_led ? LED_SAMPLE_WALLS : 1) * 1e-9 *
                (round->median_ns[SIDE_BASE][METRIC_WALL] + round->median_ns[SIDE_HEAD][METRIC_WALL]);
    }
    return TRUE;
}

static gboolean is_needy(const Progression *at, const Task *task) {
    return at->round >= FIRST_ROUNDS && advice_for(task).need >= NEED_ROUNDS;
}

static gboolean run_round(Progression *at, const GPtrArray *due, GError **error) {
    const Schedule *schedule = at->schedule;
    double before_s = elapsed_s(at);
    if (schedule->rig.start && !schedule->rig.start(schedule->rig.state, at->round, error))
        return FALSE;
    at->start_up_s = elapsed_s(at) - before_s;
    at->stretch = CLAMP(at->start_up_s / START_UP_UNIT_S - 1, 1, at->stretch);
    double seconds = offered_seconds(at, due->len);
    guint needy = 0;
    for (guint i = 0; i < due->len; i++)
        needy += is_needy(at, due->pdata[i]) != FALSE;
    /* A few open rows among many that only use spare time get up to half of the round. */
    double needy_seconds =
        fmax(seconds, fmin(seconds * (due->len - needy) / MAX(needy, 1), LONGEST_VISIT_S / 2));
    for (guint i = 0; i < due->len; i++) {
        progress_show(&schedule->progress, schedule->stage, elapsed_s(at) / budget_s(at));
        if (is_due(at, due->pdata[i]) &&
            !visit(at, due->pdata[i], is_needy(at, due->pdata[i]) ? needy_seconds : seconds, error))
            return FALSE;
    }
    return TRUE;
}

gboolean schedule_run(const Schedule *schedule, GError **error) {
    Progression at = {schedule, schedule->rig.start ? &KERNEL_PACING : &PROCESS_PACING,
                      schedule->rig.now_ns(schedule->rig.state), .stretch = MAX_STRETCH};
    for (;; at.round++) {
        g_autoptr(GPtrArray) due = choose(&at);
        gboolean has_time = at.round == 0 || !schedule->budget.is_firm ||
                            elapsed_s(&at) + at.start_up_s <= schedule->budget.seconds;
        for (guint i = 0; i < due->len; i++)
            has_time |= advice_for(due->pdata[i]).need == NEED_SECOND_LOOK;
        if (due->len == 0 || !has_time)
            return TRUE;
        if (!run_round(&at, due, error))
            return FALSE;
    }
}
