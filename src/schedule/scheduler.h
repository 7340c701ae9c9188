/* The one scheduler: it decides which tasks each round visits, for how long, and when to stop. */
#pragma once

#include "schedule/series.h"
#include "schedule/visit.h"
#include "support/progress.h"

typedef struct Schedule Schedule;

/* What one visit times. A visit may feed several rows and their phases. */
typedef struct {
    const Schedule *schedule;
    void *subject, *state;      /* the rig's own */
    gboolean sides[SIDE_COUNT]; /* the ones to time; a rig clears both where it can no longer run them */
    GPtrArray *series;          /* Series */
    /* Private: */
    GHashTable *by_name;
    guint position, rounds;
    double visit_s, pair_s; /* how long the last one took */
} Task;

/* What runs the rounds: worker processes, other programs, or a test's script. */
typedef struct {
    /* Readies a fresh process for a round. It is NULL where each visit starts processes of its own. */
    gboolean (*start)(void *state, guint round, GError **error);
    /* Puts samples into the open rounds of the task's series, and says what it learnt of the timer. */
    gboolean (*visit)(void *state, Task *task, const VisitOrder *order, Timer *timer, GError **error);
    gint64 (*now_ns)(void *state);
    void *state;
} Rig;

typedef struct {
    double seconds;
    /* A budget that the user set is kept to. The default one yields to rows that need a few more rounds. */
    gboolean is_firm;
} Budget;

struct Schedule {
    Rig rig;
    Rule rule;
    Metric metric;
    Budget budget;
    guint64 seed;
    const char *stage; /* for the progress */
    Progress progress;
    GPtrArray *tasks; /* start with NULL */
};

/* The task belongs to the schedule. */
Task *schedule_add(Schedule *schedule, void *subject);
gboolean schedule_run(const Schedule *schedule, GError **error);
/* Concludes each series, and gives the rows, with their phases, to the run. */
void schedule_conclude(const Schedule *schedule, Run *run);
void schedule_clear(Schedule *schedule);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Schedule, schedule_clear)

/* The series of a row or, unless that is NULL, of its phase. It is made where it is new. */
Series *task_series(Task *task, const char *row, const char *phase);

/* A visit for a rig with no `start`: `run` runs each side's process once, and calls task_add_time(). It stops
 * where `run` clears the task's sides. */
typedef gboolean ProcessRunner(void *state, Task *task, Side side, GError **error);
gboolean task_visit_processes(Task *task, const VisitOrder *order, ProcessRunner *run, GError **error);
/* A whole process has no second clock, so both metrics get the same time. */
void task_add_time(Task *task, const char *row, const char *phase, Side side, double ns);
