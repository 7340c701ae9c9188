/* The parts of the layer: a shared object that runs inside other people's programs, and needs libc alone. */
#pragma once

#include <CL/cl_icd.h>
#include <stdbool.h>

#include "layer/journal.h"

#define EXPORTED __attribute__((visibility("default")))

/* entry.c: returns the driver's or loader's own calls for an object, to which the hooks pass on. */
const cl_icd_dispatch *real_calls(const void *object);

/* Each of these puts its file's hooks into the table. */
void commands_hook(cl_icd_dispatch *table);
void queues_hook(cl_icd_dispatch *table);
void builds_hook(cl_icd_dispatch *table);

/* record.c: record_open() must succeed before the rest is used. */
bool record_open(void);
extern Journal *journal;
int64_t record_now_ns(void);
void record_earliest(_Atomic int64_t *moment, int64_t ns);
Tally *record_kernel(cl_kernel kernel, int64_t now_ns);
/* Returns NULL if the journal has no room for another device. */
JournalDevice *record_device(cl_device_id device);

/* queues.c: marks the queue's device as used. */
void queues_note_use(cl_command_queue handle);

/* pending.c: commands whose times are yet to be read. No call waits for a command, or for another thread. */
typedef struct {
    cl_command_queue queue;
    cl_event event;
    Tally *tally;
    int64_t enqueued_ns;
    bool is_kernel;
} Enqueued;

/* Takes one reference to the event. */
void pending_add(Enqueued command);
/* Records the commands that have ended. */
void pending_collect(void);
bool pending_holds(cl_event event);
