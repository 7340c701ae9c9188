#include "measure/time_to_load.h"

#include "support/clock.h"
#include "support/error.h"
#include "support/scratch.h"
#include "units/first_launches.h"

/* Where runtimes keep compiled programs: PoCL, NVIDIA, Intel's GPUs, Mesa, and those that follow XDG. */
static const char *const CACHE_VARIABLES[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR",
                                              "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"};

typedef struct {
    const Setup *setup;
    const char *row;
    gboolean cold;
    GPtrArray *cases;                /* Case */
    GPtrArray *programs[SIDE_COUNT]; /* Program */
    json_t *places[SIDE_COUNT];      /* where a worker finds each of them */
    json_t *launches;                /* the names of the cases that a load also launches; only cold ones do */
    Check *failure;                  /* what went wrong on a side, or NULL */
} Loading;

static void gather_programs(Loading *loading, Side side) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_set_size(loading->programs[side], 0);
    json_array_clear(loading->places[side]);
    for (guint i = 0; i < loading->cases->len; i++) {
        const Plan *plan = ((const Case *)loading->cases->pdata[i])->plans[side];
        for (guint p = 0; plan && p < plan->programs->len; p++) {
            if (!g_hash_table_add(seen, ((Program *)plan->programs->pdata[p])->digest))
                continue;
            g_ptr_array_add(loading->programs[side], plan->programs->pdata[p]);
            json_array_append_new(loading->places[side],
                                  json_pack("{s:s, s:i}", "case", plan->name, "program", p));
        }
    }
}

static json_t *request_for(const Loading *loading, Side side) {
    return json_pack("{s:s, s:i, s:O, s:O}", "op", "load", "side", side, "programs", loading->places[side],
                     "cases", loading->launches);
}

static char **with_empty_cache(const char *const *environment, const Scratch *cache) {
    char **result = environment ? g_strdupv((char **)environment) : g_new0(char *, 1);
    for (size_t i = 0; cache && i < G_N_ELEMENTS(CACHE_VARIABLES); i++)
        result = g_environ_setenv(result, CACHE_VARIABLES[i], cache->path, TRUE);
    return result;
}

/* Like the loads, the checks that this takes leave the user's cache alone. */
static gboolean choose_launches(const Loading *loading, GError **error) {
    g_autoptr(Scratch) cache = scratch_new(error);
    if (!cache)
        return FALSE;
    Setup setup = *loading->setup;
    g_auto(GStrv) base = with_empty_cache(setup.sides[SIDE_BASE].environment, cache);
    g_auto(GStrv) head = with_empty_cache(setup.sides[SIDE_HEAD].environment, cache);
    setup.sides[SIDE_BASE].environment = (const char *const *)base;
    setup.sides[SIDE_HEAD].environment = (const char *const *)head;
    return first_launches_choose(&setup, loading->cases, loading->launches, error);
}

/* One process. `*start_ns` is when it was asked for. */
static json_t *load(Loading *loading, Side side, gboolean cold, gint64 *start_ns, GError **error) {
    g_autoptr(Scratch) cache = cold ? scratch_new(error) : NULL;
    if (cold && !cache)
        return NULL;
    g_auto(GStrv) environment = with_empty_cache(loading->setup->sides[side].environment, cache);
    Setup setup = {.timeout_s = loading->setup->timeout_s};
    setup.sides[side] = loading->setup->sides[side];
    setup.sides[side].environment = (const char *const *)environment;
    g_autoptr(json_t) request = request_for(loading, side);
    *start_ns = clock_now_ns();
    g_autoptr(Worker) worker = worker_start(&setup, side, error);
    if (!worker)
        return NULL;
    g_autoptr(GError) failure = NULL;
    json_t *reply = worker_ask(worker, json_incref(request), &failure);
    if (reply)
        return reply;
    loading->failure = check_new(loading->row, side);
    if (!check_absorb(loading->failure, failure, worker_beacon(worker)))
        g_clear_pointer(&loading->failure, check_free);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static char *phase_name(const GPtrArray *programs, size_t position) {
    static const char *const FIRST[] = {"platform", "context"};
    if (position < G_N_ELEMENTS(FIRST))
        return g_strdup(FIRST[position]);
    if (position - G_N_ELEMENTS(FIRST) == programs->len)
        return g_strdup("first launches");
    const Program *program = programs->pdata[position - G_N_ELEMENTS(FIRST)];
    return g_strchomp(g_strdup_printf("build %s %s", program->name, program->defines));
}

static gboolean time_side(void *state, Side side, GArray *laps, GError **error) {
    Loading *loading = state;
    gint64 start_ns = 0;
    g_autoptr(json_t) reply = load(loading, side, loading->cold, &start_ns, error);
    if (!reply)
        return FALSE;
    double total_ns = (double)(json_get_integer(reply, "started_ns") - start_ns);
    laps_add(laps, loading->row, "start", (Sample){{total_ns, total_ns}});
    const json_t *phases = json_object_get(reply, "phases_ns");
    for (size_t i = 0; i < json_array_size(phases); i++) {
        g_autofree char *phase = phase_name(loading->programs[side], i);
        double ns = json_number_value(json_array_get(phases, i));
        laps_add(laps, loading->row, phase, (Sample){{ns, ns}});
        total_ns += ns;
    }
    laps_add(laps, loading->row, NULL, (Sample){{total_ns, total_ns}});
    return TRUE;
}

static void leave_out(Loading *loading, Side side, const Program *program) {
    for (guint i = loading->cases->len; i-- > 0;)
        if (g_ptr_array_find(((const Case *)loading->cases->pdata[i])->plans[side]->programs, program, NULL))
            g_ptr_array_remove_index(loading->cases, i);
}

/* Warms the compiler's cache, and finds the programs that do not build. The first real failure is kept. */
static gboolean rehearse(Loading *loading, Side side, Check **failure, GError **error) {
    gather_programs(loading, side);
    gint64 start_ns = 0;
    g_autoptr(json_t) reply = load(loading, side, FALSE, &start_ns, error);
    const json_t *failures = json_object_get(reply, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *entry = json_array_get(failures, i);
        leave_out(loading, side, loading->programs[side]->pdata[json_get_integer(entry, "program")]);
        if (!*failure && json_get_integer(entry, "code") == ERROR_BUILD)
            check_add_fault(*failure = check_new(loading->row, side), FAULT_BUILD, NULL,
                            json_get_text(entry, "error"));
    }
    return reply != NULL;
}

static gboolean already_fails(const GPtrArray *cases, const Check *failure) {
    for (guint i = 0; i < cases->len; i++) {
        const Check *check = ((const Case *)cases->pdata[i])->checks[failure->side];
        if (check && check_has_kind(check, ((Fault *)failure->faults->pdata[0])->kind))
            return TRUE;
    }
    return FALSE;
}

/* Failures that no case's check shows, as when the filter took only this row, become checks of the row. */
static void report_failures(Run *run, const GPtrArray *cases, Check *failures[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (failures[side] && failures[side]->faults->len && !already_fails(cases, failures[side]))
            g_ptr_array_add(run->checks, failures[side]);
        else
            g_clear_pointer(&failures[side], check_free);
    }
}

static gboolean measure(ProcessJob *job, Loading *loading, Check *failures[SIDE_COUNT], GError **error) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        job->sides[side] = loading->setup->sides[side].source.root != NULL;
        if (job->sides[side] && !rehearse(loading, side, &failures[side], error))
            return FALSE;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        gather_programs(loading, side);
    if (loading->cold && !choose_launches(loading, error))
        return FALSE;
    return !loading->cases->len ||
           process_measure(job, &(ProcessRig){time_side, clock_for_rig, loading}, error);
}

gboolean time_to_load_measure(ProcessJob *job, const Setup *setup, const GPtrArray *cases, gboolean cold,
                              GError **error) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_ptr_array_extend(kept, (GPtrArray *)cases, NULL, NULL);
    g_autoptr(GPtrArray) base_programs = g_ptr_array_new();
    g_autoptr(GPtrArray) head_programs = g_ptr_array_new();
    g_autoptr(json_t) base_places = json_array();
    g_autoptr(json_t) head_places = json_array();
    g_autoptr(json_t) launches = json_array();
    Loading loading = {setup,
                       cold ? TIME_TO_LOAD_COLD : TIME_TO_LOAD,
                       cold,
                       kept,
                       {base_programs, head_programs},
                       {base_places, head_places},
                       launches,
                       NULL};
    Check *failures[SIDE_COUNT] = {NULL};
    g_autoptr(GError) problem = NULL;
    gboolean measured = measure(job, &loading, failures, &problem) && kept->len;
    gboolean absorbed = loading.failure != NULL;
    if (absorbed) {
        g_clear_pointer(&failures[loading.failure->side], check_free);
        failures[loading.failure->side] = loading.failure;
    }
    gboolean failed = (failures[SIDE_BASE] && failures[SIDE_BASE]->faults->len) ||
                      (failures[SIDE_HEAD] && failures[SIDE_HEAD]->faults->len);
    report_failures(job->run, cases, failures);
    if (problem && !absorbed) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    Row *row = measured ? job->run->rows->pdata[job->run->rows->len - 1] : run_add_row(job->run, loading.row);
    row->is_process = TRUE;
    if (!measured)
        row_set_verdict(row, failed ? VERDICT_FAILED : VERDICT_SKIPPED);
    if (!measured && !failed)
        row_add_note(row, "no benchmark can be loaded on every side");
    else if (failed)
        row_add_note(row, measured ? "without the programs that do not build" : "the programs do not load");
    return TRUE;
}
