#include "units/first_launches.h"

#include "units/checking/pool.h"
#include "units/checking/promises.h"

static gboolean may_launch(const Unit *unit) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Plan *plan = unit->versions[side].plan;
        if (plan &&
            (unit->checks[side] ? !check_allows_timing(unit->checks[side]) : plan->expected_faults->len > 0))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_new_kernel(const Plan *plan, GHashTable *seen) {
    gboolean is_new = FALSE;
    for (guint i = 0; i < plan->steps->len; i++) {
        const Launch *launch = ((const Step *)plan->steps->pdata[i])->launch;
        if (launch)
            is_new |= g_hash_table_add(
                seen, g_strconcat(launch->kernel.program->digest, launch->kernel.name, NULL));
    }
    return is_new;
}

/* The choice is by the head's kernels, so that both sides launch the same cases. A case that fails its check
 * leaves its kernels to later ones, which then need checking in turn. */
char **first_launches_choose(const Setup *setup, const GPtrArray *benchmarks, GError **error) {
    for (;;) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GStrvBuilder) names = g_strv_builder_new();
        g_autoptr(GPtrArray) unchecked = g_ptr_array_new();
        for (guint i = 0; i < benchmarks->len; i++) {
            Unit *unit = benchmarks->pdata[i];
            if (!may_launch(unit) || !has_new_kernel(unit->versions[SIDE_HEAD].plan, seen))
                continue;
            g_strv_builder_add(names, unit->name);
            if (!unit->checks[SIDE_HEAD])
                g_ptr_array_add(unchecked, unit);
        }
        if (!unchecked->len)
            return g_strv_builder_end(names);
        if (!pool_check(&(CheckJob){.setup = setup, .units = unchecked}, error))
            return NULL;
    }
}
