/* A scripted machine with its own clock, on which the real scheduler, visits and rule run in no time. */
#pragma once

#include "schedule/scheduler.h"

/* How one row behaves. */
typedef struct {
    double base_ns;
    double slowdown;     /* the head takes 1 + this times as long */
    double noise;        /* the deviation of a sample's logarithm */
    double round_noise;  /* and of the ratio's, from round to round */
    double odd_rounds;   /* the share of rounds in which placement slows the head by a fifth */
    double outliers;     /* the share of samples that something preempts */
    double starved;      /* the share of visits in which one side waits for a core at every launch */
    double slow_share;   /* the share of the head's launches that take twice as long */
    guint slow_every;    /* or which of them do, counted from the start of a visit */
    double slow_factor;  /* in place of twice */
    double carry_over;   /* the base takes 1 + this times as long right after the head, fading over four
                            launches */
    double step_ns;      /* of the timer; 0 for a fine one */
    gboolean hides_step; /* the runtime claims 1 ns, and the stamps share no factor */
    double switch_ns;    /* what the first sample after a change of sides pays on top */
    double host_ns; /* on a GPU, the device's time is never less than this but behind a lead-in as long */
} Behaviour;

typedef enum {
    SCRIPT_KERNELS,
    SCRIPT_SPLIT,   /* each side has a process of its own */
    SCRIPT_PROGRAM, /* each visit is one run of each side, which feeds all rows and a phase of the first */
} ScriptKind;

typedef struct {
    const Behaviour *rows; /* they repeat where `count` is larger than `kinds` */
    guint kinds, count;
    double threshold_pct; /* 0: 2 */
    double budget_s;      /* 0: the default */
    double start_up_s;    /* of a round's process; 0: as on PoCL */
    guint32 seed;
    ScriptKind kind;
} Script;

/* The comparison, whose `elapsed_s` is by the scripted clock. The caller owns it. */
Run *scripted_run(const Script *script);

double scripted_default_seconds(const Script *script);
