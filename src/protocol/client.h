/* A worker process, as clgauge sees it. Only workers load a driver or run a kernel. */
#pragma once

#include "protocol/beacon.h"
#include "suite/suite.h"
#include "support/json.h"

/* What a worker needs to know of one side. All of it is borrowed. */
typedef struct {
    SuiteSource source;             /* `root` is NULL where there is no such side */
    const char *options;            /* extra build options, or NULL */
    const char *device;             /* as --device takes it, or NULL */
    const char *const *environment; /* K=V entries, or NULL */
    const char *const *axes;        /* as --axis takes them, or NULL */
} SideSetup;

typedef struct {
    SideSetup sides[SIDE_COUNT];
    const char *stash; /* a folder, or NULL */
    double timeout_s;
    const char *const *wrapper; /* a command line to start the worker under, or NULL */
} Setup;

/* Whether the sides differ in device or environment, so that no process can serve both. */
gboolean setup_is_split(const Setup *setup);

typedef struct Worker Worker;

/* Starts a worker on that side's device and in its environment, without waiting for it. */
Worker *worker_start(const Setup *setup, Side side, GError **error);
void worker_stop(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_stop)

/* Sends the request, taking its reference, without waiting. */
void worker_send(Worker *worker, json_t *request);
/* The reply to the oldest unanswered request; a new reference. After ERROR_CRASH or ERROR_TIMEOUT the worker
 * is dead, and worker_beacon() tells what it was doing. */
json_t *worker_receive(Worker *worker, GError **error);
/* Both of the above. */
json_t *worker_ask(Worker *worker, json_t *request, GError **error);

const Beacon *worker_beacon(const Worker *worker);
/* The end of what the worker wrote to standard error, which the caller frees. */
char *worker_log(const Worker *worker, size_t max_size);
