#include "units/simulation/unset.h"

#include "suite/traits.h"

/* Results that vary, and crashes, point to unset values. A wrong value has too many other causes. */
static gboolean has_symptom(const Check *check) {
    return check_has_kind(check, FAULT_RACE) || check_has_kind(check, FAULT_CRASH);
}

/* The first launch whose results differ, or the last if only the faults do; else NULL. */
static const Step *find_difference(const Plan *plan, const Pass *a, const Pass *b) {
    const Step *last = NULL;
    for (guint i = 0; i < plan->steps->len; i++) {
        if (!a->results->pdata[i] || !b->results->pdata[i])
            continue;
        last = plan->steps->pdata[i];
        if (!g_str_equal(a->results->pdata[i], b->results->pdata[i]))
            return last;
    }
    return a->sightings.check->faults->len != b->sightings.check->faults->len ? last : NULL;
}

/* Runs the case with private variables that start as zeros, and with a pattern in them. Returns the launch
 * where that makes a difference, if each run can be repeated. */
static const Step *find_effect_of_variables(const Search *search, Scope scope) {
    const Plan *plan = search->order.plan;
    g_auto(Pass) zeros = {0};
    g_auto(Pass) pattern = {0};
    g_auto(Pass) again = {0};
    const SimulationOrder with_zeros = {scope, .wants_results = TRUE};
    const SimulationOrder with_pattern = {scope, .sets_variables = TRUE, .wants_results = TRUE};
    if (!search_pass(search, with_zeros, &zeros, NULL) || !search_pass(search, with_pattern, &pattern, NULL))
        return NULL;
    const Step *step = find_difference(plan, &zeros, &pattern);
    return step && search_pass(search, with_zeros, &again, NULL) && !find_difference(plan, &zeros, &again) &&
                   search_pass(search, with_pattern, &again, NULL) && !find_difference(plan, &pattern, &again)
               ? step
               : NULL;
}

gboolean unset_can_be_tracked(const Plan *plan) {
    return !plan_has_storage(plan, STORAGE_IMAGE);
}

static void blame_by_effect(const Search *search, Scope scope, Check *check) {
    const Step *step = find_effect_of_variables(search, scope);
    if (!step)
        return;
    g_autofree char *launch = plan_name_launch(search->order.plan, step);
    Reason *reason = with_text(reason_new(REASON_FOLLOWS_VARIABLES), "launch", launch);
    check_add_fault(check, FAULT_UNINITIALIZED, NULL,
                    with_text(reason, "file", step->launch->kernel.program->name));
}

static void drop_unset_values(Check *check) {
    for (guint i = check->faults->len; i-- > 0;)
        if (((const Fault *)check->faults->pdata[i])->kind == FAULT_UNINITIALIZED)
            g_ptr_array_remove_index(check->faults, i);
}

/* Oclgrind 21.10 takes lane 11 of any shuffle for unset. That report stays when all variables are set. */
static gboolean may_be_lane_11(const Search *search, Scope scope) {
    g_auto(Pass) pass = {0};
    return plan_has_trait(search->order.plan, TRAIT_WIDE_VECTORS) &&
           search_pass(search,
                       (SimulationOrder){scope, .tracks_values = TRUE, .watches_shuffles = TRUE,
                                         .sets_variables = TRUE},
                       &pass, NULL) &&
           (pass.failure || pass.was_cut ||
            (pass.saw_shuffle && check_has_kind(pass.sightings.check, FAULT_UNINITIALIZED)));
}

/* A stray read, a race or a missed barrier also gives unset values, which then say nothing new. */
void unset_weigh(const Search *search, Scope scope, gboolean is_untracked, Sightings *sightings) {
    Check *check = sightings->check;
    guint unset = check_count_faults(check, REASON_SIMULATED_UNSET);
    if (check->faults->len > unset) {
        drop_unset_values(check);
        return;
    }
    if (is_untracked)
        blame_by_effect(search, scope, check);
    gboolean is_open = unset ? may_be_lane_11(search, scope) : sightings->unset_use != NULL;
    if (!is_open)
        return;
    if (!has_symptom(search->native) && !find_effect_of_variables(search, scope))
        drop_unset_values(check);
    else if (!unset)
        sightings_blame_unset_use(sightings);
}
