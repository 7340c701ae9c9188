/* A worker process, as clgauge sees it. Only workers load a driver or run a kernel. */
#pragma once

#include "protocol/beacon.h"
#include "protocol/messages.h"

typedef struct Worker Worker;

/* Starts a worker on that side's device and in its environment, without waiting for it. */
Worker *worker_start(const Setup *setup, Side side, GError **error);
void worker_stop(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_stop)

/* Fills a cleared answer. After ERROR_CRASH or ERROR_TIMEOUT the worker is dead, and worker_beacon() tells
 * what it was doing. */
gboolean worker_ask(Worker *worker, const Question *question, Answer *answer, GError **error);
const Beacon *worker_beacon(const Worker *worker);
/* What the worker has written to standard error since the last call. The caller owns the bytes. */
GBytes *worker_take_log(Worker *worker);

/* What a worker of its own answers to ASK_DEVICES or ASK_OPEN; a new reference. `device` may be NULL. */
json_t *worker_describe(Topic topic, const char *device, double timeout_s, GError **error);

/* The workers that serve a setup: one for both sides, or one each where they are split. */
typedef struct {
    const Setup *setup;
    Worker *by_side[SIDE_COUNT];
} Workers;

/* Replaces them by fresh ones, the `first` side's first, and waits until their devices are open. Where
 * `devices` is given, each side's description is put there, for the caller to release. */
gboolean workers_restart(Workers *workers, Side first, json_t *devices[SIDE_COUNT], GError **error);
/* The place of the worker that serves the side. */
Worker **workers_slot(Workers *workers, Side side);
void workers_stop(Workers *workers);
