/* The units of one tree or of two, matched by name, and those of them that a request chooses. It needs no
 * device. */
#pragma once

#include "catalog/request.h"

typedef struct {
    const Request *request;
    SuiteSource sources[SIDE_COUNT]; /* `root` is NULL where there is no such side */
    Suite *suites[SIDE_COUNT];       /* none where the request names a program */
    GPtrArray *units; /* Unit: by kind; of each, the head's in their order, then the base's own */
    GHashTable *by_name;
    GHashTable *watched; /* of a comparison: the paths that its suites and kernels have read or looked for */
    /* These are set by catalog_choose(). */
    Filter *filter;
    GPtrArray *chosen;
    guint table_rows; /* in all shards together, with each program counted as one */
} Catalog;

/* Reads the suites. The request must outlive the catalog, which the caller owns. */
Catalog *catalog_new(const Request *request, GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* Applies the request's filters and shard, and plans what that takes. A filter that cannot match is an error.
 */
gboolean catalog_choose(Catalog *catalog, GError **error);
/* Plans every unit of a catalog with one tree. A mistake in the suite becomes the unit's problem. */
void catalog_plan_all(Catalog *catalog);

/* A filter that knows the rows of the catalog, which may be NULL here and below. The caller owns it. */
Filter *catalog_filter(const Catalog *catalog, const char *const *texts);
/* The unit that gives, or may give, the row of that name; else NULL. */
const Unit *catalog_find(const Catalog *catalog, const char *row);

/* How many of the unit's known rows are chosen. */
guint catalog_count_rows(const Catalog *catalog, const Unit *unit);
/* The benchmarks that every side has, whatever the filter. The caller owns the list. */
GPtrArray *catalog_common_benchmarks(const Catalog *catalog);

/* The tree whose Lua files the side uses. */
const Tree *catalog_suite_tree(const Catalog *catalog, Side side);

static inline gboolean catalog_borrows(const Catalog *catalog, Side side) {
    return !g_str_equal(catalog->sources[side].root, catalog->sources[side].suite_root);
}

static inline gboolean catalog_has_programs(const Catalog *catalog) {
    const GPtrArray *units = catalog->units;
    return units->len && ((const Unit *)units->pdata[units->len - 1])->kind == UNIT_PROGRAM;
}
