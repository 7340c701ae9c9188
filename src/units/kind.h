/* What a kind of unit has to say: how it is checked, how it is visited, and which rows it has. */
#pragma once

#include "catalog/catalog.h"
#include "protocol/client.h"
#include "schedule/scheduler.h"

/* One request while it is being carried out. */
typedef struct {
    const Request *request;
    const Catalog *catalog;
    Setup setup;
    Run *run;
    double budget_s;             /* what the user's leaves for this run, or NAN */
    json_t *devices[SIDE_COUNT]; /* what each side has run on so far, or NULL */
    Workers workers;             /* of the round that is being timed */
} Job;

/* Each `void *` is the Job, and each task's subject is a Unit. */
typedef struct {
    const char *stage; /* for the progress */
    /* Gives the chosen units of this kind their checks. It is NULL where there is nothing to check. */
    gboolean (*check)(Job *job, const GPtrArray *units, GError **error);
    /* Sets the sides to time, and the task's state. */
    gboolean (*prepare)(Job *job, Task *task, GError **error);
    /* These two are those of a Rig. Units with a `start` share their rounds; any other is timed by itself. */
    gboolean (*start)(void *job, guint round, GError **error);
    gboolean (*visit)(void *job, Task *task, const VisitOrder *order, Timer *timer, GError **error);
    /* Adds the rows that got no samples, gives rows their obstacles and notes, and frees the state. */
    void (*finish)(Job *job, Task *task);
} UnitMethods;

extern const UnitMethods KERNEL_METHODS, LOAD_METHODS, PROGRAM_METHODS;
