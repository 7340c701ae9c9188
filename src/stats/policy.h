/* The policy: every constant by which samples become verdicts and time is spent, each with its reason.
 * docs/method.md tells how they work together. */
#pragma once

#include <glib.h>
#include <math.h>

/* Default thresholds. Whole processes, and sides in separate ones, vary several times as much as kernels. */
static const double KERNEL_THRESHOLD_PCT = 2, PROCESS_THRESHOLD_PCT = 5;

/* ---- From pairs to a round's readings ---- */

/* Short blocks show whether one side disturbs the other, and long ones let that wear off. */
enum { SHORT_BLOCK = 2, MAX_BLOCK = 16 };
/* Each sample is set against the other side's in this many pairs. That keeps the pairing close in time, and
 * has three quarters of the variance of its own pair alone. */
enum { PAIR_WINDOW = 4 };
/* A preempted launch can take any time, so a mean caps its samples at some medians. The low cap shows
 * frequent slow launches soonest, and the high one shows rare and very slow ones. */
typedef enum { CAP_LOW, CAP_HIGH, CAP_COUNT } Cap;
static const double CAP_MEDIANS[CAP_COUNT] = {2.1, 50};
/* A coarse timer biases the median, so the pairs within this many of its steps are averaged. */
static const double NEAR_STEPS = 2.5;

/* ---- From rounds to an estimate ---- */

/* It takes this many rounds to tell an odd one. Then one in five is trimmed at each end or, where rounds know
 * their own variance, none counts as more than a few deviations from the median. */
enum { ROUNDS_FOR_TRIMMING = 8, ROUNDS_PER_TRIMMED = 5 };
static const double FARTHEST_DEVIATIONS = 3;

/* ---- From estimates to a verdict ---- */

/* A table's chance of a false alarm is 0.01: half for the medians, and half for the capped means. Each test
 * gets its level divided by the rows, and by the rounds so far, since a row is tested after every round. */
static const double TYPICAL_ALPHA = 0.005, AVERAGE_ALPHA = 0.005 / CAP_COUNT;
/* These levels give no alarm: the first two only steer sampling, and the third is that of intervals. */
static const double HINT_ALPHA = 0.1, SUSPICION_ALPHA = 0.01, INTERVAL_ALPHA = 0.05;
/* A change in the means is looked for until one of this size lies so many errors away. */
static const double NOTABLE_AVERAGE = 0.09, RULED_OUT_ERRORS = 2.5;
/* The means lean once they are this part of the way there, at a level that one row of a table meets by
 * chance. A small table counts as this many rows, or it would lean most of the time. */
static const double LEANING_SHARE = 0.4;
enum { LEAST_LEANING_ROWS = 4 };
/* Spare time goes to an interval whose half is wider than this part of the threshold. */
static const double WIDE_MARGIN = 1.0 / 3;
/* A ratio that moves by this part of the threshold within a block shows that one side disturbs the other. */
static const double CARRY_OVER_SHARE = 0.25;
/* Long blocks confirm a change in this many rounds, or in one where its log ratio is this large. */
enum { CONFIRMING_ROUNDS = 3 };
static const double LARGE_CHANGE = 0.3;
/* A first round that reads this many thresholds is followed by long blocks at once, which saves a round. */
static const double PLAIN_THRESHOLDS = 5;
/* No placement or carry-over makes a factor of 4. It takes 6 pairs to rule out preemption, and fewer for a
 * larger factor. */
static const double GLARING_FACTOR = 4;
enum { GLARING_PAIRS = 6, LEAST_GLARING_PAIRS = 2 };
/* On a busy machine up to one visit in this many is glaring by chance, as one side's threads wait for a core
 * each time. So a larger table needs more such rounds, unless the difference is longer than any such wait. */
static const double VISITS_PER_FALSE_GLARE = 1000, LONGEST_WAIT_NS = 5e7;
/* An unsure row is a doubt where a slowdown of this many thresholds lies within one standard error. */
static const double DOUBTFUL_THRESHOLDS = 3;
/* Such a row may go on for this long after all others, since a busy machine alone should raise no doubt. */
static const double CLEARING_S = 10;
/* A time of fewer timer steps than this says too little about a change of a few percent. */
enum { MIN_TIMER_STEPS = 4 };
/* Where the compiler happens to put code and stack moves the shortest launches by this much, either way. */
static const double LEAST_CHANGE_NS = 25;

/* ---- Visits ---- */

/* This bounds the samples that a visit to a very short launch stores. */
enum { MAX_PAIRS = 2048 };
/* A visit warms caches and clocks for this part of its time. A long launch does that by itself, and the first
 * sample of a very long one is too costly to drop. */
static const double WARM_UP_SHARE = 0.1, NO_WARM_UP_NS = 1e8, FIRST_SAMPLE_COUNTS_NS = 1e9;
/* What suits a case whose slower side takes less than `below_ns` a sample. The longer a launch, the less of
 * it goes on filling caches. */
static const struct BlockSizes {
    double below_ns;
    guint short_block, long_block, min_pairs;
} BLOCK_SIZES[] = {{1e5, SHORT_BLOCK, MAX_BLOCK, 12},
                   {2e6, SHORT_BLOCK, 8, 12},
                   {1e7, SHORT_BLOCK, 8, 4},
                   {1e8, SHORT_BLOCK, 4, 4},
                   {5e8, 1, 1, 2},
                   {INFINITY, 1, 1, 1}};
/* Where a step takes this long on average, the host's part in the device's time is not worth a lead-in. */
static const double LED_STEP_NS = 5e5;
/* A lead-in lasts twice what the host needs at best to enqueue the timed steps, and this much more. A sample
 * then costs about this many plain ones: two runs and the lead-in. */
static const double LEAD_MARGIN_NS = 15e3, LED_SAMPLE_WALLS = 3;

/* ---- Rounds ---- */

/* Every row gets its first rounds: fewer where it is not compared, or where a visit is very costly. An open
 * row whose visits are costly gets a few more, since the default budget was not made for it. */
enum { FIRST_ROUNDS = 6, LONE_ROUNDS = 5, VERY_COSTLY_FIRST_ROUNDS = 3, COSTLY_ROUNDS = 12 };
/* More rounds teach more than longer ones, so visits start short. But a round measures for at least as long
 * as a process takes to start. */
static const double FIRST_VISIT_S = 0.008, LONGEST_VISIT_S = 0.08, SHORTEST_ROUND_S = 0.025;
/* The first rounds leave the rest of a firm budget to the rows that turn out to need it. */
static const double FIRST_ROUNDS_SHARE = 0.6;
/* Launches that are slow only now and then may come late in a process, so rows of long launches get visits
 * of this many pairs too, where those take no longer than this. */
enum { MANY_PAIRS = 20 };
static const double MANY_PAIRS_S = 4;
/* A GPU's process takes ten times as long to start as PoCL's. There the rounds after the first ones are
 * stretched, or starting would be most of the time: by one for each unit of start-up after the first. */
static const double START_UP_UNIT_S = 0.035, MAX_STRETCH = 6;

/* What differs between visits of any length, and visits that are one run of each side's process. */
typedef struct {
    guint most_rounds;
    double costly_visit_s, very_costly_visit_s;
    double spare_share;      /* of the budget, which rows that have a verdict may use */
    double suspect_budget_s; /* the least default budget of a row that looks changed */
    double overtime_s;       /* what one that has probably changed gets on top */
} Pacing;
static const Pacing KERNEL_PACING = {400, 0.1, 1, 0.75, 6.5, 2};
/* One pair says little, so no first round is dropped. Each is costly, so none is spent on a decided row. */
static const Pacing PROCESS_PACING = {200, 0, INFINITY, 0, 0, 0};

/* ---- Budgets ---- */

/* The default for kernels grows with the table, and doubles where separate processes add to the error. */
static const double TABLE_SECONDS = 2.5, ROW_SECONDS = 0.09, SPLIT_BUDGETS = 2;
/* Each load and program has a default of its own, so that a slow one takes nothing from the kernels. */
static const double LOAD_SECONDS = 2.5, PROGRAM_SECONDS = 10;
/* Of a budget that the user set, programs leave this part to the rest, and each load takes this part of that.
 */
static const double SHARE_BESIDE_PROGRAMS = 0.5, LOAD_SHARE = 0.25;

/* ---- Pooling the runs of a history ---- */

/* One comparison in a hundred shows a false change, and a history has hundreds, so two runs must agree. */
enum { VOTES_NEEDED = 2, MOST_RUNS = 4 };
/* Runs that are each too noisy for a verdict give one where their pooled estimate clears the threshold by
 * this many 95% margins, which is about five standard errors. */
static const double POOLED_MARGINS = 2;
/* An estimate of this many thresholds is worth another run, however wide its interval. */
static const double SUSPICIOUS_THRESHOLDS = 3;
/* An estimate without an interval is trusted only to a factor of e, and none beyond one in a million. */
static const double WIDEST_MARGIN = 1, NARROWEST_MARGIN = 1e-6;
