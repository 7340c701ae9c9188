/* One run of a case through the simulator, launch by launch. */
#pragma once

#include "protocol/client.h"
#include "units/simulation/reports.h"

/* The workers that simulate. Each is started when needed, and replaced when it dies. */
typedef struct {
    const Setup *setup;
    Worker *simulator;
    Workers *devices;     /* they give later launches their inputs; borrowed */
    GHashTable *may_vary; /* what case_may_vary() has found out */
} SimulationWorkers;

/* Returns the simulator's worker, which it starts if there is none. */
Worker *simulation_worker(SimulationWorkers *workers, Side side, GError **error);

/* Asks the real device's worker. Its failure is no error here, since the case's own check has told of it. */
gboolean simulation_ask_device(SimulationWorkers *workers, const Question *question, Answer *answer);

typedef struct {
    const Plan *plan;
    Side side;
    SimulationOrder order; /* its fields before `is_first`, and `wants_results` */
    double patience;       /* multiplies the limits on time */
    gboolean can_feed;     /* the real device runs the same code, and gets to its end */
    gboolean has_open_results;
} PassOrder;

typedef struct {
    Sightings sightings;
    GError *failure;      /* why the simulator did not reach the end; NULL where it did, or ran out of time */
    gboolean is_whole;    /* every work-item of every launch ran */
    gboolean was_cut;     /* a launch ran out of time, or could not get its inputs */
    gboolean saw_shuffle; /* where the order has it watch for one */
    guint skipped;        /* launches that there was no time for */
    GPtrArray *results;   /* by step: the digest of its results, or NULL */
} Pass;

void pass_clear(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

/* All passes over one case. */
typedef struct {
    SimulationWorkers *workers;
    PassOrder order;
    const Check *native; /* the real device's */
    Check *found;
} Search;

/* Runs a pass with the search's order and these settings, in place of the one that `pass` holds. The only
 * error is that the simulator cannot be started. */
gboolean search_pass(const Search *search, SimulationOrder settings, Pass *pass, GError **error);
