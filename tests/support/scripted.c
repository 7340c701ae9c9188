#include "support/scripted.h"
#include "schedule/lead.h"
#include "schedule/split.h"

#include <math.h>

static const double POCL_START_UP_S = 0.025;
static const double LAUNCH_OVERHEAD_NS = 15e3;

typedef struct {
    const Script *script;
    GRand *random;
    double now_ns, start_up_ns;
    const Behaviour *row;
    double round_factor;
    guint head_launches;         /* in this visit */
    double disturbance;          /* what the head has left in the caches, from 0 to 1 */
    double waits_ns[SIDE_COUNT]; /* for a core, at each launch of this visit */
    Side side, last_side;
    Leading leading[SIDE_COUNT]; /* the head's serves both sides where they share a process */
} Machine;

static double normal(Machine *machine) {
    double radius = sqrt(-2 * log(1 - g_rand_double(machine->random)));
    return radius * cos(2 * G_PI * g_rand_double(machine->random));
}

static gboolean happens(Machine *machine, double chance) {
    return g_rand_double(machine->random) < chance;
}

static double duration_ns(Machine *machine, Side side) {
    const Behaviour *row = machine->row;
    double ns = row->base_ns * exp(row->noise * normal(machine));
    if (side == SIDE_HEAD) {
        gboolean is_slow = row->slow_every ? ++machine->head_launches % row->slow_every == 0
                                           : happens(machine, row->slow_share);
        ns *= (1 + row->slowdown) * machine->round_factor * (is_slow ? fmax(row->slow_factor, 2) : 1);
        machine->disturbance = 1;
    } else {
        ns *= 1 + row->carry_over * machine->disturbance;
        machine->disturbance = fmax(machine->disturbance - 0.25, 0);
    }
    ns += machine->waits_ns[side];
    return happens(machine, row->outliers) ? ns * g_rand_double_range(machine->random, 1, 6) : ns;
}

static gboolean run_once(void *state, double lead_ns, Sample *sample, G_GNUC_UNUSED GError **error) {
    Machine *machine = state;
    const Behaviour *row = machine->row;
    double step_ns = fmax(row->step_ns, 1);
    double ns =
        duration_ns(machine, machine->side) + (machine->side != machine->last_side ? row->switch_ns : 0);
    machine->last_side = machine->side;
    ns = lead_ns >= row->host_ns ? ns : fmax(ns, row->host_ns * exp(0.01 * normal(machine)));
    sample->ns[METRIC_DEVICE] = round(floor(ns / step_ns + g_rand_double(machine->random)) * step_ns);
    sample->ns[METRIC_WALL] = round(lead_ns + ns + LAUNCH_OVERHEAD_NS);
    machine->now_ns += lead_ns + ns + LAUNCH_OVERHEAD_NS;
    return TRUE;
}

static gboolean take(void *state, Side side, guint count, Sample *samples, GError **error) {
    Machine *machine = state;
    Leading *leading = &machine->leading[machine->script->kind == SCRIPT_SPLIT ? side : SIDE_HEAD];
    machine->side = side;
    for (guint i = 0; i < count; i++)
        leading_take(leading, run_once, machine, 1, machine->row->host_ns, &samples[i], error);
    return TRUE;
}

static Timer timer_of(const Machine *machine, Side side) {
    return (Timer){machine->row->hides_step ? 1 : machine->row->step_ns, 1, FALSE,
                   machine->leading[side].is_led};
}

static Round *take_block(void *state, Side side, guint count, gboolean is_led, Timer *timer, GError **error) {
    Machine *machine = state;
    Sample samples[MAX_BLOCK];
    machine->leading[side].is_led |= is_led;
    take(machine, side, count, samples, error);
    *timer = timer_of(machine, side);
    Round *round = round_new(0);
    round_add_samples(round, side, samples, count);
    return round;
}

static gint64 now_ns(void *state) {
    return (gint64)((Machine *)state)->now_ns;
}

static gboolean start(void *state, G_GNUC_UNUSED guint number, G_GNUC_UNUSED GError **error) {
    Machine *machine = state;
    machine->now_ns += machine->start_up_ns;
    return TRUE;
}

static gboolean visit(void *state, Task *task, const VisitOrder *order, Timer *timer, GError **error) {
    Machine *machine = state;
    Series *series = task->series->pdata[0];
    machine->row = task->subject;
    machine->head_launches = 0;
    machine->round_factor = exp(machine->row->round_noise * normal(machine));
    if (machine->row->odd_rounds > 0 && happens(machine, machine->row->odd_rounds))
        machine->round_factor *= 1.2;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        gboolean is_starved = machine->row->starved > 0 && happens(machine, machine->row->starved / 2);
        machine->waits_ns[side] = is_starved ? g_rand_double_range(machine->random, 1e4, 4e6) : 0;
        machine->leading[side] = (Leading){.may_lead = machine->row->host_ns > 0};
    }
    if (machine->script->kind == SCRIPT_SPLIT)
        return (series->open_round =
                    split_visit(&(SplitSides){take_block, now_ns, machine}, order, timer, error)) != NULL;
    gboolean ok =
        visit_case(&(SampleSource){take, now_ns, machine}, order, series->open_round = round_new(0), error);
    *timer = timer_of(machine, SIDE_HEAD);
    return ok;
}

static gboolean run_program(void *state, Task *task, Side side, G_GNUC_UNUSED GError **error) {
    Machine *machine = state;
    machine->round_factor = 1;
    for (guint i = 0; i < machine->script->count; i++) {
        g_autofree char *name = g_strdup_printf("row %u", i);
        machine->row = &machine->script->rows[i % machine->script->kinds];
        double ns = duration_ns(machine, side);
        task_add_time(task, name, NULL, side, ns);
        if (i == 0)
            task_add_time(task, name, "noisy phase", side, ns * g_rand_double(machine->random));
        machine->now_ns += ns;
    }
    return TRUE;
}

static gboolean visit_program(G_GNUC_UNUSED void *state, Task *task, const VisitOrder *order,
                              G_GNUC_UNUSED Timer *timer, GError **error) {
    return task_visit_processes(task, order, run_program, error);
}

double scripted_default_seconds(const Script *script) {
    double kernels_s =
        (TABLE_SECONDS + ROW_SECONDS * script->count) * (script->kind == SCRIPT_SPLIT ? SPLIT_BUDGETS : 1);
    return script->kind == SCRIPT_PROGRAM ? PROGRAM_SECONDS : kernels_s;
}

Run *scripted_run(const Script *script) {
    g_autoptr(GRand) random = g_rand_new_with_seed(script->seed);
    Machine machine = {script, random,
                       .start_up_ns = 1e9 * (script->start_up_s > 0 ? script->start_up_s : POCL_START_UP_S)};
    gboolean is_program = script->kind == SCRIPT_PROGRAM;
    gboolean firm = script->budget_s > 0;
    g_auto(Schedule) schedule = {
        .rig = {is_program ? NULL : start, is_program ? visit_program : visit, now_ns, &machine},
        .rule = {script->threshold_pct > 0 ? script->threshold_pct : 2, script->count, TRUE,
                 script->kind == SCRIPT_SPLIT},
        .budget = {firm ? script->budget_s : scripted_default_seconds(script), firm},
        .seed = script->seed};
    for (guint i = 0; i < (is_program ? 1 : script->count); i++) {
        g_autofree char *name = g_strdup_printf("row %u", i);
        Task *task = schedule_add(&schedule, (void *)&script->rows[i % script->kinds]);
        task->sides[SIDE_BASE] = task->sides[SIDE_HEAD] = TRUE;
        task_series(task, name, NULL);
    }
    g_assert_true(schedule_run(&schedule, NULL));
    Run *run = run_new(RUN_COMPARE);
    schedule_conclude(&schedule, run);
    run->elapsed_s = machine.now_ns * 1e-9;
    return run;
}
