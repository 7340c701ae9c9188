#include "history/survey.h"

#include "catalog/mentions.h"
#include "catalog/same_work.h"
#include "suite/files.h"

static void survey_clear(gpointer data) {
    Survey *survey = data;
    g_clear_pointer(&survey->catalog, catalog_free);
    g_hash_table_unref(survey->watched);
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

static void read_suite(Survey *survey) {
    g_autoptr(GError) failure = NULL;
    Catalog *catalog = survey->catalog = catalog_new(&survey->request, &failure);
    if (!catalog) {
        survey->problem = g_strdup(failure->message);
        return;
    }
    catalog_plan_all(catalog);
    survey->suite_digest = suite_digest(catalog->suites[SIDE_HEAD]);
    survey->mentions_digest = mentions_digest(&catalog->sources[SIDE_HEAD], survey->watched);
}

Survey *survey_new(const char *commit, const Request *settings, const Tree *lender, GError **error) {
    Tree *tree = tree_open(commit, error);
    if (!tree)
        return NULL;
    Survey *survey = g_rc_box_new(Survey);
    *survey =
        (Survey){tree, *settings, .watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    gboolean borrows = settings->suite_from != SUITE_FROM_EACH ||
                       !suite_exists(&(SuiteSource){tree->root, tree->root, settings->suites});
    survey->request.sides[SIDE_HEAD].tree = tree;
    survey->request.sides[SIDE_HEAD].suite_tree = borrows ? lender : tree;
    files_watch(survey->watched);
    read_suite(survey);
    files_watch(NULL);
    return survey;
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

gboolean survey_is_touched(const Survey *survey, const GArray *touches) {
    gboolean reads_anything =
        survey->catalog && (catalog_has_programs(survey->catalog) || !survey->mentions_digest);
    /* A build may read any file too. */
    reads_anything |= g_hash_table_size(survey->tree->builds) > 0;
    gboolean touched = touches->len && reads_anything;
    for (guint i = 0; !touched && i < touches->len; i++)
        touched = matters(survey, &g_array_index(touches, Touch, i));
    return touched;
}

static gboolean same_suite(const Survey *base, const Survey *head) {
    return g_strcmp0(base->suite_digest, head->suite_digest) == 0 && head->mentions_digest &&
           g_strcmp0(base->mentions_digest, head->mentions_digest) == 0;
}

gboolean survey_same_work(const Survey *base, const Survey *head, const char *name) {
    return catalogs_time_alike(base->catalog, head->catalog, name, same_suite(base, head));
}

gboolean survey_same_outcome(const Survey *base, const Survey *head, const char *name) {
    const Unit *unit = catalog_find(head->catalog, name);
    return unit && (unit->kind != UNIT_KERNEL || same_suite(base, head)) &&
           survey_same_work(base, head, name);
}
