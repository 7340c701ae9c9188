#include "units/simulation/simulator.h"

#include <string.h>

#include "suite/program.h"
#include "suite/traits.h"
#include "support/error.h"
#include "units/checking/merge.h"
#include "units/simulation/cache.h"
#include "units/simulation/unset.h"

static gboolean may_have_local_memory(const Plan *plan) {
    for (guint i = 0; i < plan->programs->len; i++)
        if (program_mentions_local_memory(plan->programs->pdata[i]))
            return TRUE;
    return FALSE;
}

/* Tracking values is the part of Oclgrind that fails most, so the rest then gets a pass without. */
static gboolean search_scope(Search *search, Scope scope, Pass *pass, Depth *depth, GError **error) {
    gboolean finds_races = scope == SCOPE_ALL || !plan_needs_windows(search->order.plan);
    gboolean can_track = unset_can_be_tracked(search->order.plan);
    if (!search_pass(search, (SimulationOrder){scope, finds_races, .tracks_values = can_track}, pass, error))
        return FALSE;
    gboolean tracking_failed = can_track && g_error_matches(pass->failure, CLGAUGE_ERROR, ERROR_CRASH);
    if (tracking_failed &&
        !search_pass(search, (SimulationOrder){scope, .finds_races = finds_races}, pass, error))
        return FALSE;
    /* The device's own branches may use what Oclgrind lacks. The others may leave other things in scratch. */
    if (pass->failure && pass->failure->code != ERROR_TIMEOUT && search->order.order.macros) {
        search->order.order.macros = NULL;
        search->order.can_feed = FALSE;
        check_not_run(search->found, reason_new(REASON_SIMULATOR_OTHER_BRANCHES));
        return search_scope(search, scope, pass, depth, error);
    }
    gboolean was_tracked = can_track && !tracking_failed;
    if (!was_tracked && !pass->failure && may_have_local_memory(search->order.plan))
        check_not_run(search->found, reason_new(REASON_SIMULATOR_NO_VALUES));
    unset_weigh(search, scope, !was_tracked && !pass->failure, &pass->sightings);
    merge_findings(search->found, pass->sightings.check);
    *depth = pass->failure                     ? DEPTH_GAVE_UP
             : !pass->is_whole || !finds_races ? DEPTH_EDGES
             : was_tracked                     ? DEPTH_FULL
                                               : DEPTH_ACCESSES;
    return TRUE;
}

static gboolean has_large_image(const Plan *plan) {
    for (guint i = 0; i < plan->buffers->len; i++) {
        const Buffer *buffer = plan->buffers->pdata[i];
        if (buffer->storage == STORAGE_IMAGE &&
            window_of(plan, buffer, SCOPE_BACK).size < buffer_size(buffer))
            return TRUE;
    }
    return FALSE;
}

static gboolean search_windows(const Search *search, GError **error) {
    g_auto(Pass) pass = {0};
    for (Scope scope = SCOPE_FRONT; scope <= (has_large_image(search->order.plan) ? SCOPE_FRONT : SCOPE_BACK);
         scope++) {
        if (!search_pass(search, (SimulationOrder){scope, .finds_races = TRUE}, &pass, error))
            return FALSE;
        if (pass.failure || pass.was_cut || pass.sightings.left_window)
            check_not_run(search->found, reason_new(REASON_SIMULATOR_TOO_LARGE));
        GPtrArray *faults = pass.sightings.check->faults;
        for (guint i = faults->len; i-- > 0;)
            if (((const Fault *)faults->pdata[i])->kind != FAULT_RACE)
                g_ptr_array_remove_index(faults, i);
        merge_findings(search->found, pass.sightings.check);
    }
    return TRUE;
}

static void note_failure(Check *check, const GError *failure) {
    const char *line = strstr(failure->message, "error: ");
    line = failure->code == ERROR_BUILD && line ? line : failure->message;
    g_autofree char *text = g_strndup(line, strcspn(line, "\n"));
    check_not_run(check, with_text(reason_new(REASON_SIMULATOR_FAILED), "error", text));
}

static gboolean search_edges(Search *search, Depth *depth, GError **error) {
    const Plan *plan = search->order.plan;
    g_auto(Pass) pass = {0};
    if (!search_scope(search, SCOPE_EDGES, &pass, depth, error))
        return FALSE;
    if (pass.failure) {
        note_failure(search->found, pass.failure);
        return TRUE;
    }
    if (pass.was_cut || pass.skipped)
        check_not_run(search->found, reason_new(REASON_SIMULATOR_CUT_SHORT));
    /* Races show when a group ends, and masks at its last work-items, so a cut may have hidden both. */
    if (pass.was_cut && !plan_has_trait(plan, TRAIT_COOPERATES) &&
        !search_scope(search, SCOPE_ITEMS, &pass, &(Depth){0}, error))
        return FALSE;
    return !plan_needs_windows(plan) || search_windows(search, error);
}

static gboolean search_whole(Search *search, Depth *depth, GError **error) {
    g_auto(Pass) pass = {0};
    if (!search_scope(search, SCOPE_ALL, &pass, depth, error)) {
        g_prefix_error(error, "--deep needs Oclgrind (apt install oclgrind): ");
        return FALSE;
    }
    if (pass.failure)
        note_failure(search->found, pass.failure);
    return TRUE;
}

/* A fault is always looked for afresh, since its words hold names and lines. So is a case with a fault on the
 * device, which weighs in the judgement. */
static Check *search_edges_once(Search *search, const char *digest, Depth *depth) {
    g_autofree char *key =
        digest && !search->native->faults->len
            ? g_strdup_printf("%s %g %d", digest, search->order.patience, search->order.has_open_results)
            : NULL;
    Check *kept = key ? simulation_cache_find(key, depth) : NULL;
    if (kept)
        return kept;
    if (!search_edges(search, depth, NULL))
        check_not_run(search->found, reason_new(REASON_SIMULATOR_MISSING));
    if (key && *depth != DEPTH_GAVE_UP && !search->found->faults->len)
        simulation_cache_keep(key, search->found, *depth);
    return check_copy(search->found, search->order.side);
}

gboolean simulator_check(SimulationWorkers *workers, const SimulatorOrder *order, Check *check, Depth *depth,
                         GError **error) {
    *depth = DEPTH_GAVE_UP;
    if (!plan_has_source(order->plan)) {
        check_not_run(check, reason_new(REASON_SIMULATOR_NO_SOURCE));
        return TRUE;
    }
    g_auto(Answer) portrait = {0};
    gboolean is_known = simulation_ask_device(
        workers, &(Question){ASK_PORTRAIT, check->side, .name = check->name}, &portrait);
    g_autoptr(Check) found = check_new(check->name, check->side);
    /* Shared virtual memory may hold the device's own addresses, which mean nothing to the simulator. */
    gboolean can_feed =
        is_known && !check_has_kind(check, FAULT_TIMEOUT) && !plan_has_storage(order->plan, STORAGE_SVM);
    PassOrder common = {
        order->plan,     check->side, {.macros = is_known && *portrait.text ? portrait.text : NULL},
        order->patience, can_feed,    order->has_open_results};
    Search search = {workers, common, check, found};
    /* The edges count with --deep too, since they show races that Oclgrind overlooks in two dimensions. */
    g_autoptr(Check) at_edges = search_edges_once(&search, portrait.digest, depth);
    g_autoptr(Check) in_whole = search.found = check_new(check->name, check->side);
    if (order->deep && !search_whole(&search, depth, error))
        return FALSE;
    if (order->deep && *depth != DEPTH_GAVE_UP)
        g_ptr_array_set_size(at_edges->not_run, 0);
    merge_findings(in_whole, at_edges);
    merge_simulated(check, in_whole);
    return TRUE;
}
