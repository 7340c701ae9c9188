#include "units/simulation/pass.h"

#include <string.h>

#include "support/error.h"

/* In seconds of processor time. A launch is stopped after the first. After the second, a case's launches are
 * left out, but for the last and the first of each kernel; after the third, those that repeat an earlier one.
 */
static const double LAUNCH_SECONDS = 1.0, CASE_SECONDS = 2.0, REPEATS_SECONDS = 0.3;

typedef struct {
    SimulationWorkers *workers;
    const PassOrder *order;
    Pass *pass;
    SimulationOrder next;
    gboolean has_feeder;
    double spent_seconds;
    guint last_novelty; /* the position of the last write, or launch that was like no earlier one */
} Progression;

/* Oclgrind's own limits are those of a small device. Huge pages spare the search for races many page faults.
 */
static Worker *start_simulator(const Setup *setup, Side side, GError **error) {
    g_auto(GStrv) wrapper =
        g_strsplit("oclgrind --max-errors 2000000000 --global-mem-size 4294967295 --local-mem-size 1048576 "
                   "--constant-mem-size 16777216 --max-wgsize 8192",
                   " ", -1);
    static const char *const ENVIRONMENT[] = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1",
                                              "OCLGRIND_LOG",
                                              "OCLGRIND_QUICK",
                                              "OCLGRIND_INTERACTIVE",
                                              "OCLGRIND_UNIFORM_WRITES",
                                              NULL};
    Setup simulated = *setup;
    simulated.wrapper = (const char *const *)wrapper;
    simulated.sides[side].device = NULL;
    simulated.sides[side].environment = ENVIRONMENT;
    return worker_start(&simulated, side, error);
}

Worker *simulation_worker(SimulationWorkers *workers, Side side, GError **error) {
    if (!workers->simulator)
        workers->simulator = start_simulator(workers->setup, side, error);
    return workers->simulator;
}

static gboolean same_kernel(const Launch *a, const Launch *b) {
    return a->kernel.program == b->kernel.program && g_str_equal(a->kernel.name, b->kernel.name);
}

static gboolean same_arguments(const Launch *a, const Launch *b) {
    gboolean same = launch_items(a) == launch_items(b) &&
                    memcmp(a->offset, b->offset, sizeof a->offset) == 0 &&
                    a->arguments->len == b->arguments->len;
    for (guint i = 0; same && i < a->arguments->len; i++) {
        const Argument *x = launch_argument(a, i);
        const Argument *y = launch_argument(b, i);
        same = x->buffer == y->buffer && x->slice.first == y->slice.first && x->local_size == y->local_size &&
               x->number.real == y->number.real &&
               (x->bytes && y->bytes ? g_bytes_equal(x->bytes, y->bytes) : x->bytes == y->bytes);
    }
    return same;
}

/* How a launch stands to those before it. */
typedef enum { NOVELTY_REPEAT, NOVELTY_INPUTS, NOVELTY_KERNEL } Novelty;

/* A launch is a repeat if one since the last novelty had its kernel and arguments. */
static Novelty novelty_of(Progression *run, guint position) {
    const GPtrArray *steps = run->order->plan->steps;
    const Launch *launch = ((const Step *)steps->pdata[position])->launch;
    Novelty novelty = NOVELTY_KERNEL;
    gboolean was_seen = FALSE;
    for (guint i = position; novelty != NOVELTY_REPEAT && i-- > 0;) {
        const Launch *earlier = ((const Step *)steps->pdata[i])->launch;
        if (!earlier || !same_kernel(earlier, launch))
            continue;
        gboolean is_same = same_arguments(earlier, launch);
        was_seen |= is_same;
        novelty = is_same && i >= run->last_novelty ? NOVELTY_REPEAT : NOVELTY_INPUTS;
    }
    run->last_novelty = was_seen ? run->last_novelty : position;
    return novelty;
}

static gboolean is_due(Progression *run, guint position) {
    Novelty novelty = novelty_of(run, position);
    double spent = run->spent_seconds / run->order->patience;
    if (run->next.scope == SCOPE_ALL || novelty == NOVELTY_KERNEL ||
        position == run->order->plan->steps->len - 1)
        return TRUE;
    gboolean is_in_time = spent < (novelty == NOVELTY_REPEAT ? REPEATS_SECONDS : CASE_SECONDS);
    run->pass->skipped += !is_in_time;
    return is_in_time;
}

gboolean simulation_ask_device(SimulationWorkers *workers, const Question *question, Answer *answer) {
    Worker **worker = workers_slot(workers->devices, question->side);
    if (!*worker)
        *worker = worker_start(workers->setup, question->side, NULL);
    if (*worker && !worker_ask(*worker, question, answer, NULL))
        g_clear_pointer(worker, worker_stop);
    return *worker != NULL;
}

static gboolean feed(Progression *run) {
    const PassOrder *order = run->order;
    Question question = {ASK_FEED, order->side, order->plan->name, .simulation = run->next};
    question.simulation.is_first = !run->has_feeder;
    g_auto(Answer) answer = {0};
    run->has_feeder = order->can_feed && simulation_ask_device(run->workers, &question, &answer);
    return run->has_feeder;
}

/* An unset element stays so until the launch after the one that stored it, which may set it in a group that
 * is not simulated. */
static void forget_unset_buffers(Progression *run, const Step *step) {
    const GPtrArray *buffers = run->order->plan->buffers;
    for (guint i = 0; run->next.is_fed && i < buffers->len; i++)
        if (step_takes(step, buffers->pdata[i]))
            run->pass->sightings.unset_buffers &= ~buffer_bit(buffers->pdata[i]);
}

static void simulate_launch(Progression *run) {
    const PassOrder *order = run->order;
    Pass *pass = run->pass;
    const Step *step = order->plan->steps->pdata[run->next.step];
    Worker **worker = &run->workers->simulator;
    run->next.unset_buffers = pass->sightings.unset_buffers;
    forget_unset_buffers(run, step);
    g_auto(Answer) answer = {0};
    worker_ask(*worker, &(Question){ASK_SIMULATE, order->side, order->plan->name, .simulation = run->next},
               &answer, &pass->failure);
    g_auto(Excerpt) excerpt = excerpt_of(step->launch, run->next.scope);
    g_autoptr(GBytes) log = worker_take_log(*worker);
    reports_judge(log,
                  &(SimulatedLaunch){order->plan, step, &excerpt, run->next.scope, answer.simulated.saw_fence,
                                     order->has_open_results},
                  &pass->sightings);
    pass->results->pdata[run->next.step] = g_steal_pointer(&answer.simulated.results);
    gboolean is_cut = pass->failure && worker_beacon(*worker)->ran_out_of_time;
    gboolean has_died =
        pass->failure && (pass->failure->code == ERROR_CRASH || pass->failure->code == ERROR_TIMEOUT);
    if (has_died || pass->sightings.fatal)
        g_clear_pointer(worker, worker_stop);
    if (is_cut || pass->sightings.fatal)
        g_clear_error(&pass->failure);
    if (pass->sightings.fatal)
        g_set_error(&pass->failure, CLGAUGE_ERROR, ERROR_CRASH, "it gave up: %s", pass->sightings.fatal);
    pass->was_cut |= is_cut;
    pass->saw_shuffle |= answer.simulated.saw_shuffle;
    pass->is_whole &= excerpt.is_whole && !is_cut;
    run->spent_seconds += is_cut ? run->next.seconds : answer.simulated.seconds;
    /* A new simulator needs all its inputs again. */
    run->next.is_first = is_cut;
    run->has_feeder &= !is_cut;
}

static gboolean pass_run(SimulationWorkers *workers, const PassOrder *order, Pass *pass, GError **error) {
    const GPtrArray *steps = order->plan->steps;
    *pass = (Pass){.sightings.check = check_new(order->plan->name, order->side),
                   .is_whole = TRUE,
                   .results = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(pass->results, (gint)steps->len);
    Progression run = {workers, order, pass, .next = order->order};
    run.next.is_first = TRUE;
    run.next.seconds = run.next.scope == SCOPE_ALL ? 0 : LAUNCH_SECONDS * order->patience;
    for (guint i = 0; i < steps->len && !pass->failure && !pass->sightings.left_window; i++) {
        if (!((const Step *)steps->pdata[i])->launch) {
            run.last_novelty = i;
            continue;
        }
        if (!is_due(&run, i)) {
            pass->is_whole = FALSE;
            continue;
        }
        run.next.step = i;
        /* While it has run all of every launch, the simulator's own memory is right. */
        run.next.is_fed = !pass->is_whole;
        if (run.next.is_fed && !feed(&run)) {
            pass->was_cut = TRUE;
            break;
        }
        if (!simulation_worker(workers, order->side, error))
            return FALSE;
        simulate_launch(&run);
    }
    return TRUE;
}

void pass_clear(Pass *pass) {
    sightings_clear(&pass->sightings);
    g_clear_error(&pass->failure);
    g_clear_pointer(&pass->results, g_ptr_array_unref);
}

gboolean search_pass(const Search *search, SimulationOrder settings, Pass *pass, GError **error) {
    PassOrder order = search->order;
    settings.macros = order.order.macros;
    order.order = settings;
    pass_clear(pass);
    return pass_run(search->workers, &order, pass, error);
}
