/* Events are polled, now and then and whenever the program has waited. Callbacks would cost more, and come
 * too late for a program that ends right after its wait.
 *
 * Any thread pushes commands on a stack. One thread at a time, the collector, sorts them into a lane for each
 * queue and reads the lanes. The others leave it a request and go on. */
#include "layer/layer.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

enum { COLLECT_EVERY = 64, MAX_TRIES = 1000, CLOCK_SLACK_NS = 1000000 };

typedef struct Node {
    Enqueued command;
    struct Node *next;
} Node;

typedef struct Lane {
    cl_command_queue queue;
    Node *oldest, **end;
    size_t count;
    size_t sweep_at; /* commands may end out of order, so the whole lane is read each time that it doubles */
    struct Lane *next;
} Lane;

static _Atomic(Node *) incoming;
static atomic_bool is_collecting, is_requested;
static Lane *lanes;

static bool read_stamp(cl_event event, cl_profiling_info which, cl_ulong *ns) {
    return below(event)->clGetEventProfilingInfo(event, which, sizeof *ns, ns, NULL) == CL_SUCCESS &&
           *ns != 0;
}

/* Whether the span fits in the command's life by our own clock. */
static bool makes_sense(const Enqueued *command, cl_ulong from_ns, cl_ulong to_ns) {
    cl_ulong life_ns = (cl_ulong)(record_now_ns() - command->enqueued_ns);
    return from_ns <= to_ns && to_ns - from_ns <= life_ns + life_ns / 8 + CLOCK_SLACK_NS;
}

/* The device's clock has an origin of its own; the moment of the enqueue is known by both. */
static void note_start(const Enqueued *command, cl_ulong start_ns) {
    int64_t first_ns = journal->first_start_ns;
    cl_ulong queued_ns = 0;
    if ((first_ns == 0 || command->enqueued_ns < first_ns) &&
        read_stamp(command->event, CL_PROFILING_COMMAND_QUEUED, &queued_ns) &&
        makes_sense(command, queued_ns, start_ns))
        record_earliest(&journal->first_start_ns, command->enqueued_ns + (int64_t)(start_ns - queued_ns));
}

static bool record_if_ended(const Enqueued *command) {
    cl_event event = command->event;
    cl_int status = CL_INVALID_EVENT;
    below(event)->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (status > CL_COMPLETE)
        return false;
    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    if (status == CL_COMPLETE && read_stamp(event, CL_PROFILING_COMMAND_START, &start_ns) &&
        read_stamp(event, CL_PROFILING_COMMAND_END, &end_ns) && makes_sense(command, start_ns, end_ns)) {
        command->tally->total_ns += end_ns - start_ns;
        command->tally->timed++;
        if (command->is_kernel)
            note_start(command, start_ns);
    } else {
        command->tally->dropped++;
    }
    below(event)->clReleaseEvent(event);
    return true;
}

static Lane *lane_for(cl_command_queue queue) {
    for (Lane *lane = lanes; lane; lane = lane->next)
        if (lane->queue == queue)
            return lane;
    Lane *lane = malloc(sizeof *lane);
    if (lane) {
        *lane = (Lane){.queue = queue, .end = &lane->oldest, .sweep_at = COLLECT_EVERY, .next = lanes};
        lanes = lane;
    }
    return lane;
}

static void abandon(const Enqueued *command) {
    command->tally->dropped++;
    below(command->event)->clReleaseEvent(command->event);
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
        Lane *lane = lane_for(node->command.queue);
        if (lane) {
            *lane->end = node;
            lane->end = &node->next;
            lane->count++;
        } else {
            abandon(&node->command);
            free(node);
        }
    }
}

static void read_lane(Lane *lane, bool whole) {
    Node **link = &lane->oldest;
    while (*link) {
        Node *node = *link;
        if (record_if_ended(&node->command)) {
            *link = node->next;
            lane->count--;
            free(node);
        } else if (whole) {
            link = &node->next;
        } else {
            return;
        }
    }
    lane->end = link;
    lane->sweep_at = 2 * lane->count + COLLECT_EVERY;
}

static void read_lanes(bool whole) {
    sort_incoming();
    for (Lane **link = &lanes; *link;) {
        Lane *lane = *link;
        read_lane(lane, whole || lane->count >= lane->sweep_at);
        if (lane->oldest) {
            link = &lane->next;
        } else {
            *link = lane->next;
            free(lane);
        }
    }
}

static void serve_requests(void) {
    while (is_requested && !atomic_exchange(&is_collecting, true)) {
        is_requested = false;
        read_lanes(false);
        is_collecting = false;
    }
}

void pending_collect(void) {
    is_requested = true;
    serve_requests();
}

/* It gives up in the end, since the collector may be this very thread, in a callback or a signal handler. */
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
    read_lanes(false);
    bool found = false;
    for (const Lane *lane = lanes; lane; lane = lane->next)
        for (const Node *node = lane->oldest; node && !found; node = node->next)
            found = node->command.event == event;
    is_collecting = false;
    serve_requests();
    return found;
}

static void collect_at_exit(void) {
    if (!become_collector())
        return;
    read_lanes(true);
    is_collecting = false;
}

/* The parent records its own commands. */
static void forget_after_fork(void) {
    incoming = NULL;
    lanes = NULL;
    is_collecting = false;
}

static void install_handlers(void) {
    pthread_atfork(NULL, NULL, forget_after_fork);
    atexit(collect_at_exit);
}

void pending_add(Enqueued command) {
    /* No sooner than now, so that at exit ours runs before the driver's own. */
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
