/* Events are polled, now and then and whenever the program has waited. Callbacks would cost more, and come
 * too late for a program that ends right after its wait.
 *
 * Any thread pushes commands on a stack. One thread at a time, the collector, sorts them into a backlog for
 * each queue and reads the backlogs. The others leave it a request and go on. */
#include "layer/layer.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { COLLECT_EVERY = 64, MAX_TRIES = 1000, CLOCK_SLACK_NS = 1000000 };

typedef struct Node {
    Enqueued command;
    struct Node *next;
} Node;

typedef struct Backlog {
    cl_command_queue queue;
    Node *oldest, **end;
    size_t count;
    size_t sweep_at; /* commands may end out of order, so all are read whenever the count doubles */
    struct Backlog *next;
} Backlog;

static _Atomic(Node *) incoming;
static atomic_bool is_collecting, is_requested;
static Backlog *backlogs;

static bool read_stamp(cl_event event, cl_profiling_info which, cl_ulong *ns) {
    return real_calls(event)->clGetEventProfilingInfo(event, which, sizeof *ns, ns, NULL) == CL_SUCCESS &&
           *ns != 0;
}

/* A span of device time is plausible if it fits in the time since the enqueue, by the host's clock. */
static bool is_plausible(const Enqueued *command, cl_ulong from_ns, cl_ulong to_ns) {
    cl_ulong life_ns = (cl_ulong)(record_now_ns() - command->enqueued_ns);
    return from_ns <= to_ns && to_ns - from_ns <= life_ns + life_ns / 8 + CLOCK_SLACK_NS;
}

/* The device's clock has its own origin, so the enqueue, which both clocks saw, links the two. */
static void note_start(const Enqueued *command, cl_ulong start_ns) {
    int64_t first_ns = journal->first_start_ns;
    cl_ulong queued_ns = 0;
    if ((first_ns == 0 || command->enqueued_ns < first_ns) &&
        read_stamp(command->event, CL_PROFILING_COMMAND_QUEUED, &queued_ns) &&
        is_plausible(command, queued_ns, start_ns))
        record_earliest(&journal->first_start_ns, command->enqueued_ns + (int64_t)(start_ns - queued_ns));
}

static bool record_if_ended(const Enqueued *command) {
    cl_event event = command->event;
    cl_int status = CL_INVALID_EVENT;
    real_calls(event)->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return false;
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    if (status == CL_COMPLETE && read_stamp(event, CL_PROFILING_COMMAND_START, &start_ns) &&
        read_stamp(event, CL_PROFILING_COMMAND_END, &end_ns) && is_plausible(command, start_ns, end_ns)) {
        command->tally->total_ns += end_ns - start_ns;
        command->tally->timed++;
        if (command->is_kernel)
            note_start(command, start_ns);
    } else {
        command->tally->dropped++;
    }
    real_calls(event)->clReleaseEvent(event);
    return true;
}

static Backlog *backlog_for(cl_command_queue queue) {
    for (Backlog *backlog = backlogs; backlog; backlog = backlog->next)
        if (backlog->queue == queue)
            return backlog;
    Backlog *backlog = malloc(sizeof *backlog);
    if (backlog) {
        *backlog =
            (Backlog){.queue = queue, .end = &backlog->oldest, .sweep_at = COLLECT_EVERY, .next = backlogs};
        backlogs = backlog;
    }
    return backlog;
}

static void abandon(const Enqueued *command) {
    command->tally->dropped++;
    real_calls(command->event)->clReleaseEvent(command->event);
}

static void sort_incoming(void) {
    Node *oldest = NULL;
    for (Node *node = atomic_exchange(&incoming, NULL), *earlier = NULL; node; node = earlier) {
        earlier = node->next;
        node->next = oldest;
        oldest = node;
    }
    for (Node *node = oldest, *later = NULL; node; node = later) {
        later = node->next;
        node->next = NULL;
        Backlog *backlog = backlog_for(node->command.queue);
        if (backlog) {
            *backlog->end = node;
            backlog->end = &node->next;
            backlog->count++;
        } else {
            abandon(&node->command);
            free(node);
        }
    }
}

static void read_backlog(Backlog *backlog, bool whole) {
    Node **link = &backlog->oldest;
    while (*link) {
        Node *node = *link;
        if (record_if_ended(&node->command)) {
            *link = node->next;
            backlog->count--;
            free(node);
        } else if (whole) {
            link = &node->next;
        } else {
            return;
        }
    }
    backlog->end = link;
    backlog->sweep_at = 2 * backlog->count + COLLECT_EVERY;
}

static void read_backlogs(bool whole) {
    sort_incoming();
    for (Backlog **link = &backlogs; *link;) {
        Backlog *backlog = *link;
        read_backlog(backlog, whole || backlog->count >= backlog->sweep_at);
        if (backlog->oldest) {
            link = &backlog->next;
        } else {
            *link = backlog->next;
            free(backlog);
        }
    }
}

static void serve_requests(void) {
    while (is_requested && !atomic_exchange(&is_collecting, true)) {
        is_requested = false;
        read_backlogs(false);
        is_collecting = false;
    }
}

void pending_collect(void) {
    is_requested = true;
    serve_requests();
}

/* This gives up eventually, since a callback or signal handler may have interrupted the collector. */
static bool become_collector(void) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        if (!atomic_exchange(&is_collecting, true))
            return true;
        sched_yield();
    }
    return false;
}

bool pending_holds(cl_event event) {
    if (!become_collector())
        return false;
    read_backlogs(false);
    bool found = false;
    for (const Backlog *backlog = backlogs; backlog; backlog = backlog->next)
        for (const Node *node = backlog->oldest; node && !found; node = node->next)
            found = node->command.event == event;
    is_collecting = false;
    serve_requests();
    return found;
}

static void collect_at_exit(void) {
    if (!become_collector())
        return;
    read_backlogs(true);
    is_collecting = false;
}

/* A child drops the commands that it inherits, since the parent records them. */
static void forget_after_fork(void) {
    incoming = NULL;
    backlogs = NULL;
    is_collecting = false;
}

static void install_handlers(void) {
    pthread_atfork(NULL, NULL, forget_after_fork);
    atexit(collect_at_exit);
}

void pending_add(Enqueued command) {
    /* The handlers are installed this late so that, at exit, they run before the driver's own. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint added;
    pthread_once(&once, install_handlers);
    command.tally->enqueued++;
    Node *node = malloc(sizeof *node);
    if (!node) {
        abandon(&command);
        return;
    }
    *node = (Node){command, incoming};
    while (!atomic_compare_exchange_weak(&incoming, &node->next, node))
        ;
    if (++added % COLLECT_EVERY == 0 && !is_collecting)
        pending_collect();
}
