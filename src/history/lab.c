#include "history/lab.h"

#include <string.h>

#include "history/hardware.h"
#include "protocol/client.h"
#include "support/error.h"
#include "support/random.h"
#include "units/job.h"

enum { KEPT_SURVEYS = 6 };

static json_t *describe_device(const Request *request, GError **error) {
    return worker_describe(ASK_OPEN, request->sides[SIDE_HEAD].device, request->timeout_s, error);
}

static gboolean find_device(Lab *lab, GError **error) {
    lab->device = describe_device(&lab->request, error);
    if (!lab->device)
        return FALSE;
    const char *name = json_get_text(lab->device, "name");
    name = name ? name : "unnamed device";
    lab->hardware = hardware_of(name);
    lab->origin = (Origin){name, lab->hardware, lab->request.metric,
                           (Machine){(char *)g_get_host_name(), (char *)json_get_text(lab->device, "runtime"),
                                     (char *)json_get_text(lab->device, "driver")}};
    return TRUE;
}

/* The first of these that has a suite: the oldest commit if it was asked for, the newest, the working tree.
 */
static gboolean find_lender(Lab *lab, const char *oldest, const char *newest, GError **error) {
    const char *const commits[] = {oldest, newest, NULL};
    for (size_t i = lab->request.suite_from == SUITE_FROM_BASE ? 0 : 1; i < G_N_ELEMENTS(commits); i++) {
        g_autoptr(Tree) tree = commits[i] ? tree_open(commits[i], error) : tree_open_working(error);
        if (!tree)
            return FALSE;
        if (suite_exists(&(SuiteSource){tree->root, tree->root, lab->request.suites})) {
            lab->lender = g_steal_pointer(&tree);
            return TRUE;
        }
    }
    return fail(error,
                "no suite at \"%s\" in commit %.7s, nor in the working tree. Name a .lua file or a folder of "
                "them with --suite, relative to the repository's top",
                lab->request.suites[0], newest);
}

Lab *lab_new(const Request *request, Store *store, const char *oldest, const char *newest,
             gboolean with_checks, GError **error) {
    g_autoptr(Lab) lab = g_new0(Lab, 1);
    lab->request = *request;
    lab->store = store;
    lab->request.kind = with_checks ? RUN_COMPARE : RUN_PLAIN;
    if (!find_lender(lab, oldest, newest, error) || !find_device(lab, error))
        return NULL;
    lab->newest = survey_new(newest, &lab->request, lab->lender, error);
    const Catalog *catalog = lab->newest ? lab->newest->catalog : NULL;
    if (!lab->newest || (catalog && !suite_check_axes(catalog->suites[SIDE_HEAD], NULL, error)))
        return NULL;
    lab->filter = catalog_filter(catalog, request->filters);
    return g_steal_pointer(&lab);
}

void lab_free(Lab *lab) {
    g_queue_clear_full(&lab->surveys, (GDestroyNotify)survey_unref);
    g_clear_pointer(&lab->newest, survey_unref);
    g_clear_pointer(&lab->lender, tree_free);
    filter_free(lab->filter);
    json_decref(lab->device);
    g_free(lab->hardware);
    g_free(lab);
}

static int differs_in_commit(gconstpointer survey, gconstpointer commit) {
    return strcmp(((const Survey *)survey)->tree->commit, commit);
}

Survey *lab_survey(Lab *lab, const char *commit, GError **error) {
    if (!differs_in_commit(lab->newest, commit))
        return survey_ref(lab->newest);
    const GList *kept = g_queue_find_custom(&lab->surveys, commit, differs_in_commit);
    Survey *survey = kept ? kept->data : survey_new(commit, &lab->request, lab->lender, error);
    if (!survey)
        return NULL;
    g_queue_remove(&lab->surveys, survey);
    g_queue_push_head(&lab->surveys, survey);
    if (lab->surveys.length > KEPT_SURVEYS)
        survey_unref(g_queue_pop_tail(&lab->surveys));
    return survey_ref(survey);
}

gboolean lab_wants_unit(const Lab *lab, const Unit *unit) {
    return filter_takes_unit(lab->filter, unit) && shard_takes_name(lab->request.shard, unit->name);
}

gboolean lab_wants(const Lab *lab, const char *row) {
    const Unit *unit = catalog_find(lab->newest->catalog, row);
    if (!lab->request.cold && g_str_equal(row, TIME_TO_LOAD_COLD))
        return FALSE;
    return lab_wants_unit(lab, unit ? unit : &(Unit){.name = row, .kind = UNIT_KERNEL});
}

/* A failure is the commit's own if the device and the disk still work. */
static void blame(const Lab *lab, GError *failure, GError **error) {
    g_autoptr(json_t) device = describe_device(&lab->request, NULL);
    g_autoptr(Scratch) scratch = scratch_new(NULL);
    g_set_error_literal(error, CLGAUGE_ERROR, device && scratch ? ERROR_BUILD : ERROR_GENERAL,
                        failure->message);
}

Run *lab_run(Lab *lab, const Survey *base, const Survey *head, const char *const *names, gboolean timed,
             GError **error) {
    Request request = lab->request;
    request.kind = !timed ? RUN_CHECK : base ? RUN_COMPARE : RUN_PLAIN;
    g_autoptr(GHashTable) units = request.units = names ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (const char *const *name = names; name && *name; name++)
        g_hash_table_add(units, (gpointer)*name);
    request.filters = names ? NULL : request.filters;
    request.shard = names ? (Shard){0} : request.shard;
    request.changed_only = !names;
    lab->request.seed = (guint32)random_at(request.seed, 0);
    const Survey *surveys[] = {base, head};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        request.sides[side].tree = surveys[side] ? surveys[side]->tree : NULL;
        request.sides[side].suite_tree =
            surveys[side] ? surveys[side]->request.sides[SIDE_HEAD].suite_tree : NULL;
    }
    g_autoptr(GError) failure = NULL;
    g_autoptr(Run) run = measure_request(&request, &failure);
    if (!run)
        blame(lab, failure, error);
    return run && (!timed || store_save(lab->store, run, error)) ? g_steal_pointer(&run) : NULL;
}
