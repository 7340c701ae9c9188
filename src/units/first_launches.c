#include "units/first_launches.h"

#include "units/checking/promises.h"

static gboolean may_launch(const Case *subject) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (subject->plans[side] && (subject->checks[side] ? !check_allows_timing(subject->checks[side])
                                                           : subject->plans[side]->expected_faults->len > 0))
            return FALSE;
    return TRUE;
}

/* The choice is by the head's kernels, so that both sides launch the same cases. */
static GPtrArray *first_for_each_kernel(Case *cases, guint count) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < count; i++) {
        const GPtrArray *steps = cases[i].plans[SIDE_HEAD]->steps;
        gboolean is_new = FALSE;
        for (guint s = 0; may_launch(&cases[i]) && s < steps->len; s++) {
            const Launch *launch = ((const Step *)steps->pdata[s])->launch;
            if (launch)
                is_new |= g_hash_table_add(
                    seen, g_strconcat(launch->kernel.program->digest, launch->kernel.name, NULL));
        }
        if (is_new)
            g_ptr_array_add(chosen, &cases[i]);
    }
    return chosen;
}

/* A case that fails its check leaves its kernels to later ones, which then need checking in turn. */
static gboolean choose(const Setup *setup, Case *cases, guint count, json_t *names, GError **error) {
    for (;;) {
        g_autoptr(GPtrArray) chosen = first_for_each_kernel(cases, count);
        g_autoptr(GPtrArray) unchecked = g_ptr_array_new();
        for (guint i = 0; i < chosen->len; i++)
            if (!((Case *)chosen->pdata[i])->checks[SIDE_HEAD])
                g_ptr_array_add(unchecked, chosen->pdata[i]);
        if (!unchecked->len) {
            for (guint i = 0; i < chosen->len; i++)
                json_array_append_new(names, json_from_text(((Case *)chosen->pdata[i])->name));
            return TRUE;
        }
        CheckJob job = {.setup = setup, .cases = unchecked};
        gboolean ok = cases_check(&job, error);
        for (Side side = 0; side < SIDE_COUNT; side++)
            json_decref(job.devices[side]);
        if (!ok)
            return FALSE;
    }
}

gboolean first_launches_choose(const Setup *setup, const GPtrArray *cases, json_t *names, GError **error) {
    g_autofree Case *copies = g_new(Case, cases->len);
    for (guint i = 0; i < cases->len; i++)
        copies[i] = *(const Case *)cases->pdata[i];
    gboolean ok = choose(setup, copies, cases->len, names, error);
    for (guint i = 0; i < cases->len; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (!((const Case *)cases->pdata[i])->checks[side])
                g_clear_pointer(&copies[i].checks[side], check_free);
    return ok;
}
