#include "schedule/scheduler.h"

#include <math.h>

#include "support/random.h"

/* Every row gets the first rounds: fewer where it is not compared, or where a visit takes long. */
enum { FIRST_ROUNDS = 6, LONE_ROUNDS = 5, COSTLY_FIRST_ROUNDS = 3, COSTLY_ROUNDS = 12, MAX_ROUNDS = 400 };
static const double COSTLY_VISIT_S = 0.1;
static const double VERY_COSTLY_VISIT_S = 1;

static const double FIRST_VISIT_S = 0.008;
static const double LONGEST_VISIT_S = 0.08;
/* A round measures for at least as long as its process takes to start. */
static const double SHORTEST_ROUND_S = 0.025;
/* The parts of the budget that the first rounds, and rows with a verdict, may use. */
static const double FIRST_SHARE = 0.6;
static const double SPARE_SHARE = 0.75;
/* A row that looks changed gets this default budget even in a small table, and perhaps overtime. */
static const double SUSPECT_BUDGET_S = 6.5;
static const double OVERTIME_S = 2;

/* Launches that are slow only now and then may come late in a process, so rows of long launches get visits
 * of this many pairs too, where those take no longer than this. */
enum { MANY_PAIRS = 20 };
static const double MANY_PAIRS_S = 4;
/* A sample with a lead-in is two runs and the lead-in. */
static const double LED_SAMPLE_WALLS = 3;

/* A GPU's process takes ten times as long to start as PoCL's. There the rounds after the first ones are
 * stretched, or starting would be most of the time: by one for each unit of start-up after the first. */
static const double START_UP_UNIT_S = 0.035;
static const double MAX_STRETCH = 6;

typedef struct {
    const Schedule *schedule;
    const Rig *rig;
    gint64 start_ns;
    guint number;
    double start_up_s; /* of a fresh process, as last seen */
    double stretch;    /* of visits and of the default budget */
} Progression;

double schedule_default_seconds(guint rows) {
    return 2.5 + 0.09 * rows;
}

static double elapsed_s(const Progression *at) {
    return (double)(at->rig->now_ns(at->rig->state) - at->start_ns) * 1e-9;
}

static double budget_s(const Progression *at) {
    return at->schedule->budget.seconds * (at->schedule->budget.is_firm ? 1 : at->stretch);
}

static double deadline_s(const Progression *at, Need need) {
    double suspect_s = fmax(budget_s(at), SUSPECT_BUDGET_S);
    const double deadlines_s[] = {[NEED_NOTHING] = -1,
                                  [NEED_SPARE_TIME] = SPARE_SHARE * budget_s(at),
                                  [NEED_ROUNDS] = budget_s(at),
                                  [NEED_PAIRS] = suspect_s,
                                  [NEED_OVERTIME] = suspect_s + at->stretch * OVERTIME_S};
    return deadlines_s[need];
}

static gboolean is_paired(const Entry *entry) {
    return entry->sides[SIDE_BASE] && entry->sides[SIDE_HEAD];
}

static guint first_rounds(const Entry *entry) {
    return entry->visit_s > VERY_COSTLY_VISIT_S ? COSTLY_FIRST_ROUNDS
           : is_paired(entry)                   ? FIRST_ROUNDS
                                                : LONE_ROUNDS;
}

static gboolean is_due(const Progression *at, const Entry *entry) {
    Budget budget = at->schedule->budget;
    if (!entry->sides[SIDE_BASE] && !entry->sides[SIDE_HEAD])
        return FALSE;
    double end_s = elapsed_s(at) + entry->visit_s;
    if (entry->rounds > 0 && budget.is_firm && end_s > budget.seconds)
        return FALSE;
    if (entry->rounds < first_rounds(entry))
        return TRUE;
    Need need = series_need(entry->series, at->schedule->metric);
    return end_s <= deadline_s(at, need) ||
           (need >= NEED_ROUNDS && entry->visit_s > at->stretch * COSTLY_VISIT_S &&
            entry->rounds < COSTLY_ROUNDS);
}

/* More rounds teach more than longer ones, so visits grow only for rows that have had many. */
static double visit_seconds(const Progression *at, guint due) {
    const Schedule *schedule = at->schedule;
    double later = MAX(at->number, FIRST_ROUNDS) - FIRST_ROUNDS;
    double stretch = at->number < FIRST_ROUNDS ? 1 : at->stretch;
    double seconds = fmin(stretch * FIRST_VISIT_S * (1 + later / 4), LONGEST_VISIT_S);
    seconds = fmax(seconds, fmax(SHORTEST_ROUND_S, at->start_up_s) / due);
    double affordable_s =
        FIRST_SHARE * fmax(schedule->budget.seconds / FIRST_ROUNDS - at->start_up_s, 0) / due;
    return schedule->budget.is_firm ? fmin(seconds, affordable_s) : seconds;
}

/* The entries that are due, shuffled. */
static GPtrArray *choose(const Progression *at) {
    const Schedule *schedule = at->schedule;
    GPtrArray *due = g_ptr_array_new();
    for (guint i = 0; at->number < MAX_ROUNDS && i < schedule->count; i++) {
        if (!is_due(at, &schedule->entries[i]))
            continue;
        g_ptr_array_add(due, &schedule->entries[i]);
        guint other = (guint)(random_at(random_at(schedule->seed, at->number), i) % due->len);
        due->pdata[due->len - 1] = due->pdata[other];
        due->pdata[other] = &schedule->entries[i];
    }
    return due;
}

/* Fits the time that the round offers to what the row needs. */
static double seconds_for(const Progression *at, const Entry *entry, double offered_s) {
    const Schedule *schedule = at->schedule;
    const Decision *decision = series_decision(entry->series, schedule->metric);
    if (entry->rounds + 1 < first_rounds(entry))
        return offered_s;
    double seconds = decision->short_visit ? fmin(offered_s, at->stretch * FIRST_VISIT_S) : offered_s;
    double many_s = decision->many_pairs ? fmin(MANY_PAIRS * entry->pair_s, MANY_PAIRS_S) : 0;
    if (schedule->budget.is_firm)
        many_s = fmin(many_s, (budget_s(at) - elapsed_s(at)) / schedule->count / 2);
    return fmax(seconds, many_s);
}

static gboolean visit(const Progression *at, Entry *entry, double seconds, GError **error) {
    const Schedule *schedule = at->schedule;
    guint64 seed = random_at(random_at(~schedule->seed, at->number), (guint64)(entry - schedule->entries));
    VisitOrder order = {{entry->sides[SIDE_BASE], entry->sides[SIDE_HEAD]},
                        seconds_for(at, entry, seconds),
                        series_decision(entry->series, schedule->metric)->long_blocks,
                        (guint32)seed};
    g_autoptr(Round) round = round_new(at->number);
    Timer timer = {0};
    double before_s = elapsed_s(at);
    if (!at->rig->visit(at->rig->state, entry, &order, round, &timer, error))
        return FALSE;
    entry->visit_s = elapsed_s(at) - before_s;
    entry->rounds++;
    if (!entry->sides[SIDE_BASE] && !entry->sides[SIDE_HEAD])
        return TRUE;
    const Round *added = round;
    series_add(entry->series, g_steal_pointer(&round), timer);
    entry->pair_s = (timer.is_led ? LED_SAMPLE_WALLS : 1) * 1e-9 *
                    (added->median_ns[SIDE_BASE][METRIC_WALL] + added->median_ns[SIDE_HEAD][METRIC_WALL]);
    return TRUE;
}

static gboolean is_needy(const Progression *at, const Entry *entry) {
    return at->number >= FIRST_ROUNDS && series_need(entry->series, at->schedule->metric) >= NEED_ROUNDS;
}

static gboolean run_round(Progression *at, const GPtrArray *due, GError **error) {
    const Schedule *schedule = at->schedule;
    double before_s = elapsed_s(at);
    if (!at->rig->start(at->rig->state, at->number, error))
        return FALSE;
    at->start_up_s = elapsed_s(at) - before_s;
    at->stretch = CLAMP(at->start_up_s / START_UP_UNIT_S - 1, 1, at->stretch);
    double seconds = visit_seconds(at, due->len);
    guint needy = 0;
    for (guint i = 0; i < due->len; i++)
        needy += is_needy(at, due->pdata[i]) != FALSE;
    /* A few open rows among many that only use spare time get up to half of the round. */
    double needy_seconds =
        fmax(seconds, fmin(seconds * (due->len - needy) / MAX(needy, 1), LONGEST_VISIT_S / 2));
    for (guint i = 0; i < due->len; i++) {
        progress_show(&schedule->progress, "timing", elapsed_s(at) / budget_s(at));
        if (is_due(at, due->pdata[i]) &&
            !visit(at, due->pdata[i], is_needy(at, due->pdata[i]) ? needy_seconds : seconds, error))
            return FALSE;
    }
    return TRUE;
}

gboolean schedule_run(const Schedule *schedule, const Rig *rig, GError **error) {
    for (Progression at = {schedule, rig, rig->now_ns(rig->state), 0, 0, MAX_STRETCH};; at.number++) {
        g_autoptr(GPtrArray) due = choose(&at);
        if (due->len == 0 || (at.number > 0 && schedule->budget.is_firm &&
                              elapsed_s(&at) + at.start_up_s > schedule->budget.seconds))
            return TRUE;
        if (!run_round(&at, due, error))
            return FALSE;
    }
}
