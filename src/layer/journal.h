/* What the layer records of one run of a program. All of the program's processes map the same journal, which
 * clgauge owns, so it has a fixed size and outlives a crash. Times are of the monotonic clock. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* These variables give a watched program the journal's path, and options to add to each build. */
#define JOURNAL_VARIABLE "CLGAUGE_JOURNAL"
#define OPTIONS_VARIABLE "CLGAUGE_BUILD_OPTIONS"

enum { JOURNAL_KERNELS = 1024, JOURNAL_DEVICES = 16, JOURNAL_TEXT = 256 };

typedef enum {
    TRANSFER_WRITE,
    TRANSFER_READ,
    TRANSFER_COPY,
    TRANSFER_FILL,
    TRANSFER_MAP,
    TRANSFER_COUNT
} Transfer;

typedef struct {
    _Atomic uint64_t enqueued;
    _Atomic uint64_t timed, dropped; /* the ended commands with, and without, plausible timestamps */
    _Atomic uint64_t total_ns;       /* the sum over the timed commands */
} Tally;

/* In both tables, the thread that changes an entry's key from 0 fills in the rest of the entry. */
typedef struct {
    _Atomic uint64_t key;
    int64_t first_ns;
    Tally tally;
    char name[JOURNAL_TEXT];
} JournalKernel;

typedef struct {
    _Atomic uint64_t key;
    _Atomic int is_used; /* a command was enqueued on it */
    char name[JOURNAL_TEXT], runtime[JOURNAL_TEXT], driver[JOURNAL_TEXT];
} JournalDevice;

typedef struct {
    /* Each of these times is 0 until its event has happened. */
    _Atomic int64_t exec_ns, opencl_ns, first_launch_ns, first_start_ns;
    _Atomic uint64_t builds, build_ns, build_before_launch_ns;
    Tally transfers[TRANSFER_COUNT];
    Tally other_kernels; /* the kernels that did not fit in the table */
    JournalDevice devices[JOURNAL_DEVICES];
    JournalKernel kernels[JOURNAL_KERNELS];
} Journal;
