#include "units/simulation/variation.h"

#include "suite/traits.h"

static gboolean is_ruled_out(SimulationWorkers *workers, const Plan *plan, Side side) {
    g_auto(Answer) portrait = {0};
    g_auto(Answer) answer = {0};
    if (!simulation_worker(workers, side, NULL) ||
        !simulation_ask_device(workers, &(Question){ASK_PORTRAIT, side, .name = plan->name}, &portrait))
        return FALSE;
    /* Its log now holds complaints, which are not about the next launch. */
    if (worker_ask(workers->simulator,
                   &(Question){ASK_VARIATION, side, plan->name, .simulation.macros = portrait.text}, &answer,
                   NULL))
        g_bytes_unref(worker_take_log(workers->simulator));
    else
        g_clear_pointer(&workers->simulator, worker_stop);
    return answer.simulated.is_steady;
}

gboolean case_may_vary(SimulationWorkers *workers, const Plan *plan, Side side) {
    if (!plan_has_trait(plan, TRAIT_MAY_VARY))
        return FALSE;
    g_autofree char *kernels = plan_name_kernels(plan);
    g_autofree char *key = g_strconcat(SIDE_NAMES[side], kernels, NULL);
    gpointer may_vary = NULL;
    if (!g_hash_table_lookup_extended(workers->may_vary, key, NULL, &may_vary)) {
        may_vary = GINT_TO_POINTER(!plan_has_source(plan) || !is_ruled_out(workers, plan, side));
        g_hash_table_insert(workers->may_vary, g_steal_pointer(&key), may_vary);
    }
    return GPOINTER_TO_INT(may_vary);
}
