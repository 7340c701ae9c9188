#include "units/simulation/choice.h"

/* Cases of one size differ in their data or their settings, so several are taken. */
enum { MOST_OF_A_SIZE = 6, MOST_FURTHER = 12 };

typedef struct {
    Unit *unit;
    size_t size;
    gboolean is_padded;
} Relative;

static const Launch *launch_at(const Plan *plan, guint position) {
    return ((const Step *)plan->steps->pdata[position])->launch;
}

/* The number of launches may follow the size, so each kind of launch counts once. */

/* A padded case has several groups, and a range or an input that does not fill the last. */
static gboolean is_padded(const Plan *plan, const Launch *launch) {
    size_t group = launch->workgroup[0] * launch->workgroup[1] * launch->workgroup[2];
    if (!group || launch_items(launch) == group)
        return FALSE;
    gboolean padded = launch->range[0] * launch->range[1] * launch->range[2] != launch_items(launch);
    for (guint i = 0; i < plan->buffers->len; i++) {
        size_t count = ((const Buffer *)plan->buffers->pdata[i])->count;
        padded |= count > group && count % group != 0;
    }
    return padded;
}

static Relative relative_of(Unit *unit, const Plan *plan) {
    Relative relative = {unit, 0, FALSE};
    for (guint i = 0; i < plan->buffers->len; i++)
        relative.size += ((const Buffer *)plan->buffers->pdata[i])->count;
    for (guint i = 0; i < plan->steps->len; i++) {
        relative.size += launch_at(plan, i) ? launch_items(launch_at(plan, i)) : 0;
        relative.is_padded |= launch_at(plan, i) && is_padded(plan, launch_at(plan, i));
    }
    return relative;
}

static gint by_size(gconstpointer a, gconstpointer b) {
    size_t first = ((const Relative *)a)->size;
    size_t second = ((const Relative *)b)->size;
    return (first > second) - (first < second);
}

/* From a family's key to its cases, smallest first. A case's family is the head's, where that has it. */
static GHashTable *families_of(const GPtrArray *units) {
    GHashTable *families =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        const Plan *plan = unit->versions[unit->versions[SIDE_HEAD].plan ? SIDE_HEAD : SIDE_BASE].plan;
        if (!plan)
            continue;
        g_autofree char *kernels = plan_name_kernels(plan);
        g_autofree char *key = g_strconcat(plan->location, kernels, NULL);
        if (!g_hash_table_contains(families, key))
            g_hash_table_insert(families, g_strdup(key), g_array_new(FALSE, FALSE, sizeof(Relative)));
        Relative relative = relative_of(unit, plan);
        g_array_append_val((GArray *)g_hash_table_lookup(families, key), relative);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, families);
    for (gpointer family = NULL; g_hash_table_iter_next(&iterator, NULL, &family);)
        g_array_sort(family, by_size);
    return families;
}

static void choose_size(const GArray *family, size_t size) {
    for (guint i = 0, taken = 0; i < family->len && taken < MOST_OF_A_SIZE; i++) {
        const Relative *relative = &g_array_index(family, Relative, i);
        taken += relative->size == size;
        relative->unit->is_simulated |= relative->size == size;
    }
}

static void choose_in_family(G_GNUC_UNUSED gpointer key, gpointer data, G_GNUC_UNUSED gpointer unused) {
    const GArray *family = data;
    choose_size(family, g_array_index(family, Relative, 0).size);
    choose_size(family, g_array_index(family, Relative, family->len - 1).size);
    /* Where none is padded, the one in the middle takes its place. */
    guint between = family->len / 2;
    for (guint i = family->len - 1; i-- > 1;)
        between = g_array_index(family, Relative, i).is_padded ? i : between;
    choose_size(family, g_array_index(family, Relative, between).size);
}

void choose_first_simulations(const GPtrArray *units) {
    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        unit->is_simulated = FALSE;
        for (Side side = 0; side < SIDE_COUNT; side++)
            unit->is_simulated |=
                unit->versions[side].plan && unit->versions[side].plan->expected_faults->len;
    }
    g_autoptr(GHashTable) families = families_of(units);
    g_hash_table_foreach(families, choose_in_family, NULL);
}

static gboolean has_fault(const Unit *unit, gboolean (*counts)(const Fault *fault)) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (guint i = 0; unit->checks[side] && i < unit->checks[side]->faults->len; i++)
            if (counts(unit->checks[side]->faults->pdata[i]))
                return TRUE;
    return FALSE;
}

static gboolean is_of_the_kernel(const Fault *fault) {
    return fault->standing != STANDING_EXPECTED && fault->kind != FAULT_LOCAL_MEMORY_SIZE;
}

/* Checking such a case again would only fail in the same way, or wait as long. */
static gboolean ends_the_check(const Fault *fault) {
    return fault->kind == FAULT_BUILD || fault->kind == FAULT_LAUNCH || fault->kind == FAULT_TIMEOUT;
}

/* First come the cases that are amiss themselves, then those that would be timed. */
static void choose_more_in_family(G_GNUC_UNUSED gpointer key, gpointer data, gpointer further) {
    const GArray *family = data;
    gboolean is_faulty = FALSE;
    for (guint i = 0; i < family->len; i++)
        is_faulty |= has_fault(g_array_index(family, Relative, i).unit, is_of_the_kernel);
    for (guint turn = 0, taken = 0; turn < 3; turn++)
        for (guint i = 0; i < family->len && taken < MOST_FURTHER; i++) {
            Unit *unit = g_array_index(family, Relative, i).unit;
            gboolean is_wanted = turn == 0   ? unit->was_seen_to_vary || has_fault(unit, is_of_the_kernel)
                                 : turn == 1 ? is_faulty && unit_is_timed(unit)
                                             : is_faulty;
            if (!is_wanted || unit->is_simulated || has_fault(unit, ends_the_check))
                continue;
            unit->is_simulated = TRUE;
            g_ptr_array_add(further, unit);
            taken++;
        }
}

GPtrArray *choose_further_simulations(const GPtrArray *units) {
    GPtrArray *further = g_ptr_array_new();
    g_autoptr(GHashTable) families = families_of(units);
    g_hash_table_foreach(families, choose_more_in_family, further);
    return further;
}
