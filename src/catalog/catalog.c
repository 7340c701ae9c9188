#include "catalog/catalog.h"

#include <string.h>

#include "catalog/builds.h"
#include "catalog/foreign_paths.h"
#include "catalog/ignored.h"
#include "suite/files.h"
#include "support/error.h"

void catalog_free(Catalog *catalog) {
    g_hash_table_unref(catalog->by_name);
    g_hash_table_unref(catalog->watched);
    g_ptr_array_unref(catalog->chosen);
    g_ptr_array_unref(catalog->units);
    for (Side side = 0; side < SIDE_COUNT; side++)
        suite_free(catalog->suites[side]);
    filter_free(catalog->filter);
    g_free(catalog);
}

static gboolean has_suite(const Tree *tree, const char *const *paths) {
    return tree && suite_exists(&(SuiteSource){tree->root, tree->root, paths});
}

static gboolean find_suites(const Request *request, GError **error) {
    const Tree *head = request->sides[SIDE_HEAD].tree;
    for (const char *const *path = request->suites; *path && !request->program; path++) {
        const char *const one[] = {*path, NULL};
        if (!request->sides[SIDE_HEAD].suite_tree && !has_suite(head, one) &&
            !has_suite(request->sides[SIDE_BASE].tree, one) && !has_suite(request->last_lender, one))
            return fail(
                error,
                "no suite at \"%s\" in %s%s. Name a .lua file or a folder of them with --suite, relative "
                "to that root; `clgauge init` writes a first one",
                *path, head->scratch ? head->label : head->root,
                request->sides[SIDE_BASE].tree ? ", nor in the base" : "");
    }
    return TRUE;
}

const Tree *catalog_suite_tree(const Catalog *catalog, Side side) {
    const Request *request = catalog->request;
    const SideRequest *sides = request->sides;
    if (request->program || sides[side].suite_tree)
        return request->program ? sides[side].tree : sides[side].suite_tree;
    Side owner = request->suite_from == SUITE_FROM_EACH   ? side
                 : request->suite_from == SUITE_FROM_BASE ? SIDE_BASE
                                                          : SIDE_HEAD;
    const Tree *lender =
        has_suite(sides[owner].tree, request->suites) ? sides[owner].tree : sides[other_side(owner)].tree;
    if (!has_suite(lender, request->suites) && request->last_lender)
        return request->last_lender;
    return lender ? lender : sides[side].tree;
}

static gboolean name_side(const Request *request, Side side, GError **error) {
    if (request->sides[SIDE_BASE].tree)
        g_prefix_error(error, "%s (%s): ", SIDE_NAMES[side], request->sides[side].tree->label);
    return FALSE;
}

typedef struct {
    const Request *request;
    Side side;
} Builder;

static gboolean run_build(void *builder, const char *line, GError **error) {
    return side_build(((Builder *)builder)->request, ((Builder *)builder)->side, line, error);
}

static gboolean load_suites(Catalog *catalog, GError **error) {
    const Request *request = catalog->request;
    for (Side side = SIDE_COUNT; side-- > 0 && request->sides[side].tree;) {
        catalog->sources[side] = (SuiteSource){request->sides[side].tree->root,
                                               catalog_suite_tree(catalog, side)->root, request->suites};
        if (request->program)
            continue;
        if (request->build && !side_build(request, side, request->build, error))
            return name_side(request, side, error);
        catalog->suites[side] =
            suite_load_with(&catalog->sources[side],
                            (SuiteSettings){request->axes, run_build, &(Builder){request, side}}, error);
        if (!catalog->suites[side])
            return name_side(request, side, error);
    }
    /* A walk through history names its suites' trees, and may meet commits from before an axis. */
    return request->program || request->sides[SIDE_HEAD].suite_tree ||
           suite_check_axes(catalog->suites[SIDE_HEAD], catalog->suites[SIDE_BASE], error);
}

/* A name that has changed from one kind of unit to another goes by the head. */
static void add_version(Catalog *catalog, Side side, const char *name, UnitKind kind, gboolean is_timed) {
    Unit *unit = g_hash_table_lookup(catalog->by_name, name);
    if (!unit) {
        g_ptr_array_add(catalog->units, unit = unit_new(name, kind));
        g_hash_table_insert(catalog->by_name, (gpointer)unit->name, unit);
    }
    if (unit->kind == kind)
        unit->versions[side] = (Version){.exists = TRUE, .is_timed = is_timed};
}

static void add_declared(Catalog *catalog, Side side, const GPtrArray *declared, UnitKind kind) {
    for (guint i = 0; i < declared->len; i++) {
        const SuiteCase *entry = declared->pdata[i];
        add_version(catalog, side, entry->name, kind, entry->is_benchmark);
    }
}

static int compare_kinds(gconstpointer a, gconstpointer b) {
    return (int)(*(Unit *const *)a)->kind - (int)(*(Unit *const *)b)->kind;
}

static void list_units(Catalog *catalog) {
    const Request *request = catalog->request;
    for (Side side = SIDE_COUNT; side-- > 0 && catalog->suites[side];) {
        add_declared(catalog, side, suite_cases(catalog->suites[side]), UNIT_KERNEL);
        add_declared(catalog, side, suite_commands(catalog->suites[side]), UNIT_PROGRAM);
    }
    gboolean has_benchmark = FALSE;
    for (guint i = catalog->units->len; i-- > 0;) {
        Unit *unit = catalog->units->pdata[i];
        has_benchmark |= unit->kind == UNIT_KERNEL && unit_is_timed(unit);
    }
    g_autofree char *program = request->program ? g_filename_display_basename(request->program[0]) : NULL;
    for (Side side = SIDE_COUNT; side-- > 0 && request->sides[side].tree;) {
        if (program)
            add_version(catalog, side, program, UNIT_PROGRAM, TRUE);
        for (int cold = 0; has_benchmark && request->kind != RUN_CHECK && cold <= request->cold; cold++)
            add_version(catalog, side, cold ? TIME_TO_LOAD_COLD : TIME_TO_LOAD, UNIT_LOAD, TRUE);
    }
    g_ptr_array_sort(catalog->units, compare_kinds);
}

/* Takes the units out that no side has, and for a plain run the mere checks. */
static void drop_absent(Catalog *catalog) {
    gsize count = 0;
    g_autofree Unit **units = (Unit **)g_ptr_array_steal(catalog->units, &count);
    for (gsize i = 0; i < count; i++) {
        if (catalog->request->kind == RUN_PLAIN
                ? unit_is_timed(units[i])
                : units[i]->versions[SIDE_BASE].exists || units[i]->versions[SIDE_HEAD].exists) {
            g_ptr_array_add(catalog->units, units[i]);
            continue;
        }
        g_hash_table_remove(catalog->by_name, units[i]->name);
        unit_free(units[i]);
    }
}

/* Takes the step, and refuses a comparison whose one side then lacks a file that git ignores. That error
 * replaces the step's own, since it names the cause. */
static gboolean watch(Catalog *catalog, gboolean (*step)(Catalog *, GError **), GError **error) {
    if (!catalog->request->sides[SIDE_BASE].tree)
        return step(catalog, error);
    files_watch(catalog->watched);
    gboolean ok = step(catalog, error);
    files_watch(NULL);
    return ignored_files_refuse(catalog, error) && ok;
}

Catalog *catalog_new(const Request *request, GError **error) {
    g_autoptr(Catalog) catalog = g_new(Catalog, 1);
    *catalog = (Catalog){request, .units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free),
                         .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                         .watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .chosen = g_ptr_array_new()};
    if (!find_suites(request, error) || !watch(catalog, load_suites, error))
        return NULL;
    list_units(catalog);
    drop_absent(catalog);
    return g_steal_pointer(&catalog);
}

static gboolean plan_version(const Catalog *catalog, Unit *unit, Side side, GError **error) {
    const Request *request = catalog->request;
    Suite *suite = catalog->suites[side];
    Version *version = &unit->versions[side];
    if (!version->exists || unit->kind == UNIT_LOAD)
        return TRUE;
    if (unit->kind == UNIT_PROGRAM) {
        version->line = suite ? suite_command_line(suite, unit->name, error)
                              : command_line_new(request->build, request->program);
        return version->line != NULL;
    }
    if (request->names_only && !suite_find(suite, unit->name)->is_first)
        return TRUE;
    g_autoptr(GError) failure = NULL;
    version->plan = suite_plan(suite, unit->name, &failure);
    if (version->plan)
        return foreign_paths_refuse(request, side, version->plan, error);
    /* A borrowed suite may name kernels that the side does not have yet. */
    if (catalog_borrows(catalog, side) && g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
        *version = (Version){0};
        return TRUE;
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

void catalog_plan_all(Catalog *catalog) {
    const char *first_problem = NULL;
    gboolean has_benchmark = FALSE;
    for (guint i = 0; i < catalog->units->len; i++) {
        Unit *unit = catalog->units->pdata[i];
        Version *version = &unit->versions[SIDE_HEAD];
        g_autoptr(GError) failure = NULL;
        if (unit->kind == UNIT_LOAD)
            *version = (Version){has_benchmark, has_benchmark, .problem = g_strdup(first_problem)};
        else if (!plan_version(catalog, unit, SIDE_HEAD, &failure))
            version->problem = g_strdup(failure->message);
        has_benchmark |= version->is_timed;
        if (version->is_timed && !first_problem)
            first_problem = version->problem;
    }
    drop_absent(catalog);
}

/* Rows and mere checks are dealt out separately, so that each shard gets its part of the large ones. Says
 * whether the table has a load. */
static gboolean deal(Catalog *catalog) {
    const Request *request = catalog->request;
    guint dealt[2] = {0};
    gboolean has_load = FALSE;
    for (guint i = 0; i < catalog->units->len; i++) {
        Unit *unit = catalog->units->pdata[i];
        unit->is_in_table = request->units ? g_hash_table_contains(request->units, unit->name)
                                           : filter_takes_unit(catalog->filter, unit);
        has_load |= unit->is_in_table && unit->kind == UNIT_LOAD;
        if (unit->is_in_table && shard_takes_position(request->shard, dealt[unit_is_timed(unit)]++))
            g_ptr_array_add(catalog->chosen, unit);
    }
    catalog->table_rows = dealt[TRUE];
    return has_load;
}

static gboolean choose(Catalog *catalog, GError **error) {
    const Request *request = catalog->request;
    catalog->filter = catalog_filter(catalog, request->filters);
    filter_guess(catalog->filter);
    const char *idle = filter_find_idle(catalog->filter);
    const char *noun = request->kind == RUN_PLAIN ? "benchmark" : "case";
    if (!catalog->units->len && !request->filters)
        return fail(error, "the suite declares no %s", noun);
    if (idle && !catalog_has_programs(catalog))
        return fail(error, "--filter \"%s\" matches no %s; `clgauge list` prints the names", idle, noun);
    /* Every shard plans the whole table, so that their sources have the same hash. */
    gboolean has_load = deal(catalog);
    for (guint i = 0; i < catalog->units->len; i++) {
        Unit *unit = catalog->units->pdata[i];
        gboolean is_needed =
            unit->is_in_table || (has_load && unit->kind == UNIT_KERNEL && unit_is_timed(unit));
        for (Side side = SIDE_COUNT; is_needed && side-- > 0;)
            if (!plan_version(catalog, unit, side, error))
                return name_side(request, side, error);
    }
    return TRUE;
}

gboolean catalog_choose(Catalog *catalog, GError **error) {
    return watch(catalog, choose, error);
}

Filter *catalog_filter(const Catalog *catalog, const char *const *texts) {
    Filter *filter = filter_new(texts);
    for (guint i = 0; catalog && i < catalog->units->len; i++) {
        const GPtrArray *rows = ((const Unit *)catalog->units->pdata[i])->rows;
        for (guint r = 0; r < rows->len; r++)
            filter_learn(filter, rows->pdata[r]);
    }
    return filter;
}

const Unit *catalog_find(const Catalog *catalog, const char *row) {
    const Unit *unit = catalog ? g_hash_table_lookup(catalog->by_name, row) : NULL;
    if (unit || !catalog)
        return unit;
    g_autofree char *prefix = g_strdup(row);
    for (char *slash; (slash = strrchr(prefix, '/'));) {
        *slash = '\0';
        unit = g_hash_table_lookup(catalog->by_name, prefix);
        if (unit && unit->kind == UNIT_PROGRAM)
            return unit;
    }
    return NULL;
}

GPtrArray *catalog_common_benchmarks(const Catalog *catalog) {
    GPtrArray *common = g_ptr_array_new();
    for (guint i = 0; i < catalog->units->len; i++) {
        Unit *unit = catalog->units->pdata[i];
        if (unit->kind == UNIT_KERNEL && unit->versions[SIDE_HEAD].is_timed &&
            (!catalog->suites[SIDE_BASE] || unit->versions[SIDE_BASE].is_timed))
            g_ptr_array_add(common, unit);
    }
    return common;
}

guint catalog_count_rows(const Catalog *catalog, const Unit *unit) {
    guint count = 0;
    for (guint i = 0; i < unit->rows->len; i++)
        count += filter_takes_row(catalog->filter, unit, unit->rows->pdata[i]) != FALSE;
    return count;
}
