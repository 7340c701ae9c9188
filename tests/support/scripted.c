#include "support/scripted.h"

#include <math.h>

static const double POCL_START_UP_S = 0.025;
static const double LAUNCH_OVERHEAD_NS = 15e3;

typedef struct {
    GRand *random;
    double now_ns, start_up_ns;
    const Behaviour *row;
    double round_factor;
    guint head_launches; /* in this visit */
    double disturbance;  /* what the head has left in the caches, from 0 to 1 */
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
    return happens(machine, row->outliers) ? ns * g_rand_double_range(machine->random, 1, 6) : ns;
}

static gboolean take(void *state, Side side, guint count, Sample *samples, G_GNUC_UNUSED GError **error) {
    Machine *machine = state;
    double step_ns = fmax(machine->row->step_ns, 1);
    for (guint i = 0; i < count; i++) {
        double ns = duration_ns(machine, side);
        samples[i].ns[METRIC_DEVICE] = round(floor(ns / step_ns + g_rand_double(machine->random)) * step_ns);
        samples[i].ns[METRIC_WALL] = round(ns + LAUNCH_OVERHEAD_NS);
        machine->now_ns += ns + LAUNCH_OVERHEAD_NS;
    }
    return TRUE;
}

static gint64 now_ns(void *state) {
    return (gint64)((Machine *)state)->now_ns;
}

static gboolean start(void *state, G_GNUC_UNUSED guint number, G_GNUC_UNUSED GError **error) {
    Machine *machine = state;
    machine->now_ns += machine->start_up_ns;
    return TRUE;
}

static gboolean visit(void *state, Entry *entry, const VisitOrder *order, Round *round, Timer *timer,
                      GError **error) {
    Machine *machine = state;
    machine->row = entry->subject;
    machine->head_launches = 0;
    machine->round_factor = exp(machine->row->round_noise * normal(machine));
    if (machine->row->odd_rounds > 0 && happens(machine, machine->row->odd_rounds))
        machine->round_factor *= 1.2;
    *timer = (Timer){.tick_ns = machine->row->hides_step ? 1 : machine->row->step_ns, .stated_ns = 1};
    return visit_case(&(SampleSource){take, now_ns, machine}, order, round, error);
}

Run *scripted_run(const Script *script) {
    Run *run = run_new(RUN_COMPARE);
    g_autoptr(GRand) random = g_rand_new_with_seed(script->seed);
    g_autofree Entry *entries = g_new(Entry, script->count);
    for (guint i = 0; i < script->count; i++) {
        g_autofree char *name = g_strdup_printf("row %u", i);
        Row *row = run_add_row(run, name);
        row->threshold_pct = script->threshold_pct > 0 ? script->threshold_pct : 2;
        entries[i] = (Entry){.series = series_new(row, script->count, script->seed),
                             .sides = {TRUE, TRUE},
                             .subject = (void *)&script->rows[i % script->kinds]};
    }
    Machine machine = {.random = random,
                       .start_up_ns = 1e9 * (script->start_up_s > 0 ? script->start_up_s : POCL_START_UP_S)};
    gboolean firm = script->budget_s > 0;
    Schedule schedule = {
        entries,       script->count,
        METRIC_DEVICE, {firm ? script->budget_s : schedule_default_seconds(script->count), firm},
        script->seed,  {NULL}};
    g_assert_true(schedule_run(&schedule, &(Rig){start, visit, now_ns, &machine}, NULL));
    for (guint i = 0; i < script->count; i++) {
        series_conclude(entries[i].series);
        series_free(entries[i].series);
    }
    run->elapsed_s = machine.now_ns * 1e-9;
    return run;
}
