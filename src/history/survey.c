#include "history/survey.h"

#include <string.h>

#include "catalog/mentions.h"
#include "history/likeness.h"
#include "measure/time_to_load.h"
#include "suite/files.h"

static void unit_free(gpointer data) {
    Unit *unit = data;
    plan_free(unit->plan);
    g_free(unit->problem);
    g_free(unit);
}

static void survey_clear(gpointer data) {
    Survey *survey = data;
    g_hash_table_unref(survey->by_name);
    g_hash_table_unref(survey->watched);
    g_ptr_array_unref(survey->units);
    suite_free(survey->suite);
    g_free(survey->suite_digest);
    g_free(survey->mentions_digest);
    g_free(survey->problem);
    tree_free(survey->tree);
}

Survey *survey_ref(Survey *survey) {
    return g_rc_box_acquire(survey);
}

void survey_unref(Survey *survey) {
    g_rc_box_release_full(survey, survey_clear);
}

static void add_unit(Survey *survey, Unit unit) {
    Unit *added = g_memdup2(&unit, sizeof unit);
    g_ptr_array_add(survey->units, added);
    g_hash_table_insert(survey->by_name, (gpointer)added->name, added);
}

static void add_case(Survey *survey, const SuiteCase *entry) {
    g_autoptr(GError) failure = NULL;
    Plan *plan = suite_plan(survey->suite, entry->name, &failure);
    /* A borrowed suite names kernels that the commit does not have yet. */
    if (survey->suite_tree != survey->tree && g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        return;
    add_unit(survey, (Unit){entry->name, entry->is_benchmark ? UNIT_BENCHMARK : UNIT_CHECK, plan,
                            failure ? g_strdup(failure->message) : NULL});
}

static void add_loads(Survey *survey, gboolean with_cold) {
    gboolean any = FALSE;
    const char *problem = NULL;
    for (guint i = 0; i < survey->units->len; i++) {
        const Unit *unit = survey->units->pdata[i];
        any |= unit->kind == UNIT_BENCHMARK;
        if (unit->kind == UNIT_BENCHMARK && !problem)
            problem = unit->problem;
    }
    if (any)
        add_unit(survey, (Unit){TIME_TO_LOAD, UNIT_LOAD, NULL, g_strdup(problem)});
    if (any && with_cold)
        add_unit(survey, (Unit){TIME_TO_LOAD_COLD, UNIT_COLD_LOAD, NULL, g_strdup(problem)});
}

static void read_suite(Survey *survey, const SurveyOrder *order) {
    SuiteSource source = {survey->tree->root, survey->tree->root, order->suites};
    if (order->lender && (order->always_borrows || !suite_exists(&source))) {
        survey->suite_tree = order->lender;
        source.suite_root = order->lender->root;
    }
    g_autoptr(GError) failure = NULL;
    survey->suite = suite_load_with_axes(&source, order->axes, &failure);
    if (!survey->suite) {
        survey->problem = g_strdup(failure->message);
        return;
    }
    const GPtrArray *cases = suite_cases(survey->suite);
    for (guint i = 0; i < cases->len; i++)
        if (order->with_checks || ((const SuiteCase *)cases->pdata[i])->is_benchmark)
            add_case(survey, cases->pdata[i]);
    const GPtrArray *commands = suite_commands(survey->suite);
    for (guint i = 0; i < commands->len; i++)
        add_unit(survey, (Unit){.name = ((const SuiteCase *)commands->pdata[i])->name, .kind = UNIT_COMMAND});
    add_loads(survey, order->with_cold);
    survey->suite_digest = suite_digest(survey->suite);
    survey->mentions_digest = mentions_digest(&source, survey->watched);
}

Survey *survey_new(const char *commit, const SurveyOrder *order, GError **error) {
    Tree *tree = tree_open(commit, error);
    if (!tree)
        return NULL;
    Survey *survey = g_rc_box_new(Survey);
    *survey = (Survey){.tree = tree,
                       .suite_tree = tree,
                       .units = g_ptr_array_new_with_free_func(unit_free),
                       .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                       .watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    files_watch(survey->watched);
    read_suite(survey, order);
    files_watch(NULL);
    return survey;
}

const Unit *survey_find(const Survey *survey, const char *row) {
    const Unit *unit = g_hash_table_lookup(survey->by_name, row);
    if (unit)
        return unit;
    g_autofree char *prefix = g_strdup(row);
    for (char *slash; (slash = strrchr(prefix, '/'));) {
        *slash = '\0';
        unit = g_hash_table_lookup(survey->by_name, prefix);
        if (unit && unit->kind == UNIT_COMMAND)
            return unit;
    }
    return NULL;
}

static gboolean is_watched(const Survey *survey, const char *path) {
    g_autofree char *real_root = files_real_path(survey->tree->root);
    g_autofree char *as_named = g_canonicalize_filename(path, survey->tree->root);
    g_autofree char *as_linked = g_canonicalize_filename(path, real_root);
    return g_hash_table_contains(survey->watched, as_named) ||
           g_hash_table_contains(survey->watched, as_linked);
}

static gboolean lies_in_watched_folder(const Survey *survey, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return is_watched(survey, folder) ||
           (!g_str_equal(folder, ".") && lies_in_watched_folder(survey, folder));
}

static gboolean matters(const Survey *survey, const Touch *touch) {
    if (touch->kind == TOUCH_OTHER || g_str_has_suffix(touch->path, ".gitattributes") ||
        is_watched(survey, touch->path))
        return TRUE;
    return touch->kind == TOUCH_LISTED &&
           (g_str_has_suffix(touch->path, ".lua") || lies_in_watched_folder(survey, touch->path));
}

static guint count_units(const Survey *survey, UnitKind kind) {
    guint count = 0;
    for (guint i = 0; i < survey->units->len; i++)
        count += ((const Unit *)survey->units->pdata[i])->kind == kind;
    return count;
}

gboolean survey_is_touched(const Survey *survey, const GArray *touches) {
    gboolean reads_anything =
        count_units(survey, UNIT_COMMAND) || (survey->suite && !survey->mentions_digest);
    gboolean touched = touches->len && reads_anything;
    for (guint i = 0; !touched && i < touches->len; i++)
        touched = matters(survey, &g_array_index(touches, Touch, i));
    return touched;
}

static gboolean same_suite(const Survey *base, const Survey *head) {
    return g_strcmp0(base->suite_digest, head->suite_digest) == 0 && head->mentions_digest &&
           g_strcmp0(base->mentions_digest, head->mentions_digest) == 0;
}

static const Unit *counterpart(const Survey *survey, const Unit *unit) {
    const Unit *found = g_hash_table_lookup(survey->by_name, unit->name);
    return found && found->kind == unit->kind && !found->problem && !unit->problem ? found : NULL;
}

/* Only the benchmarks that both have are loaded. A cold load launches them too. */
static gboolean same_load(const Survey *base, const Survey *head, gboolean cold) {
    for (guint i = 0; i < head->units->len; i++) {
        const Unit *unit = head->units->pdata[i];
        const Unit *before = unit->kind == UNIT_BENCHMARK ? counterpart(base, unit) : NULL;
        if (before && !(cold ? likeness_of_plans(before->plan, unit->plan, same_suite(base, head))
                             : likeness_of_programs(before->plan, unit->plan)))
            return FALSE;
    }
    return TRUE;
}

static gboolean same_files(const Survey *base, const Survey *head) {
    g_autoptr(GArray) touches = log_touches(base->tree->commit, head->tree->commit, NULL);
    return touches && touches->len == 0;
}

gboolean survey_same_work(const Survey *base, const Survey *head, const char *name) {
    const Unit *unit = g_hash_table_lookup(head->by_name, name);
    const Unit *before = unit ? counterpart(base, unit) : NULL;
    if (!before)
        return FALSE;
    if (unit->plan)
        return likeness_of_plans(before->plan, unit->plan, same_suite(base, head));
    return unit->kind == UNIT_COMMAND ? same_files(base, head)
                                      : same_load(base, head, unit->kind == UNIT_COLD_LOAD);
}

gboolean survey_same_outcome(const Survey *base, const Survey *head, const char *name) {
    const Unit *unit = g_hash_table_lookup(head->by_name, name);
    return unit && (!unit->plan || same_suite(base, head)) && survey_same_work(base, head, name);
}

gboolean survey_same_benchmarks(const Survey *base, const Survey *head) {
    guint common = 0;
    for (guint i = 0; i < head->units->len; i++) {
        const Unit *unit = head->units->pdata[i];
        common += unit->kind == UNIT_BENCHMARK && counterpart(base, unit);
    }
    return common == count_units(base, UNIT_BENCHMARK) && common == count_units(head, UNIT_BENCHMARK);
}
